// JSON to fields and back. glTF names things by index, and says which numbers are indices only in prose, so they are
// known here by their keys. Extensions that follow the core's wording are then understood without being listed.

#include <fmt/core.h>

#include <cstring>

#include "gambol/core/text.h"
#include "gambol/io/formats/gltf/claims.h"
#include "gambol/io/formats/gltf/outline.h"

namespace gambol::detail::gltf {
namespace {

using Place = FieldMaker::Place;

bool is_index(const Json& value) { return value.is_number_integer() && value >= 0; }

/// The table that an index under this key, or each in a list of them, points into.
std::string_view table_named(std::string_view key, const Place& place, bool is_list) {
  if (is_list) {
    if (is_one_of(key, {"nodes", "joints", "bones"})) return "joint";
    if (key == "ids" && place.outer == "MSFT_lod") return place.kind;
    if (key == "variants" && place.outer == "mappings") return "variant";
    if (is_one_of(key, {"materials", "textures", "images"})) return key.substr(0, key.size() - 1);
    return key == "meshes" ? "mesh" : "";
  }
  if (is_one_of(key, {"node", "joint", "bone", "skeleton"})) return "joint";
  if (is_one_of(key, {"mesh", "skin", "material", "texture", "image", "camera", "scene"})) return key;
  if (key == "animation") return "clip";
  if (key == "index" && lower_case(place.outer).ends_with("texture")) return "texture";
  if (key == "light" && place.outer == "KHR_lights_punctual") return "light";
  if (place.kind == "texture" && key == "source") return "image";
  return place.kind == "texture" && key == "sampler" ? "sampler" : "";
}

std::optional<Use> accessor_use(std::string_view key, const Place& place) {
  if (place.outer == "attributes") return place.kind == "mesh" ? Use::Vertices : Use::Other;
  if (key == "indices" && place.kind == "mesh" && !place.in_unknown_extension) return Use::Indices;
  if (key == "accessor" || (key == "indices" && place.outer == "CESIUM_primitive_outline")) return Use::Other;
  return std::nullopt;
}

bool sounds_like_an_index(std::string_view key) {
  if (is_one_of(key, {"id", "ids"}) || key.ends_with("Id") || key.ends_with("Ids")) return true;
  const std::string word = lower_case(key.ends_with('s') ? key.substr(0, key.size() - 1) : key);
  return std::ranges::any_of(std::array{"index", "indice", "source", "target", "root", "parent", "children", "node",
                                        "joint", "bone", "mesh", "material", "texture", "image", "accessor", "view"},
                             [&](const char* ending) { return word.ends_with(ending); });
}

bool is_measure(std::string_view key, const Json& value, const Place& place) {
  const bool named = key.ends_with("Factor") || is_one_of(key, {"translation", "rotation", "scale", "weights"});
  return named && !place.in_extras && !place.in_unknown_extension && !value.is_object() &&
         std::all_of(value.begin(), value.end(), [](const Json& number) { return number.is_number(); });
}

}  // namespace

Json Mark::json() const {
  std::vector<std::uint8_t> bytes(sizeof(Mark));
  std::memcpy(bytes.data(), this, sizeof(Mark));
  return Json::binary(std::move(bytes));
}

Mark Mark::of(const Json& json) {
  Mark mark;
  std::memcpy(static_cast<void*>(&mark), json.get_binary().data(), sizeof(Mark));
  return mark;
}

Place Place::inside(std::string_view key) const {
  const bool registered = key.starts_with("KHR_materials") || key.starts_with("KHR_texture") ||
                          key.starts_with("KHR_lights") || key.starts_with("EXT_texture");
  return {.kind = kind,
          .outer = key,
          .in_extras = (in_extras || key == "extras") && key != "gambol",
          .in_unknown_extension = in_unknown_extension || (outer == "extensions" && !registered)};
}

FieldMaker::FieldMaker(const GltfDocument& document) : document_(document), accessors_(document) {
  static const Json none = Json::array();
  firsts_[0] = 1;
  for (std::size_t table = 0; table < kTables.size(); ++table) {
    const Json::json_pointer pointer(kTables[table].pointer);
    const bool listed = document.root.contains(pointer) && document.root[pointer].is_array();
    tables_[table] = listed ? &document.root[pointer] : &none;
    firsts_[table + 1] = firsts_[table] + static_cast<int>(tables_[table]->size());
  }
  if (!document.root.contains("extensionsUsed")) return;
  const std::set<Json> accessors = claimed_accessors(document.root), views = claimed_views(document.root);
  const Json& listed = list(document.root, "accessors");
  for (int index = 0; index < std::ssize(listed); ++index)
    if (!accessors.contains(index) && listed[index].contains("bufferView"))
      unclaimed_[index] = {Mark::Kind::Accessor, index};
  for (int index = 0; index < std::ssize(document.views); ++index)
    if (!views.contains(index) && !document.views[index].empty()) unclaimed_[index] = {Mark::Kind::View, index};
}

const Json& FieldMaker::entries(std::string_view kind) const {
  return *tables_[std::ranges::find(kTables, kind, &Table::kind) - kTables.begin()];
}

int FieldMaker::item(std::string_view kind, const Json& index) const {
  const std::size_t table = std::ranges::find(kTables, kind, &Table::kind) - kTables.begin();
  if (table == kTables.size() || !index.is_number() || index < 0 || index >= tables_[table]->size()) return -1;
  return firsts_[table] + index.get<int>();
}

const FieldMaker::Data& FieldMaker::data(const Json& accessor) {
  const Elements shape = accessors_.shape(accessor);
  const auto [entry, is_new] = data_.try_emplace(accessor.get<int>());
  if (is_new) {
    entry->second.numbers = std::make_shared<std::vector<float>>(accessors_.floats(accessor, shape.width));
    entry->second.digest = digest_of(*entry->second.numbers, shape.width);
  }
  return entry->second;
}

void FieldMaker::mark(std::string_view key, Json& value, const Place& place, Field& field) {
  const auto link = [&](Json& index, bool in_list) {
    const int linked = is_index(index) ? item(table_named(key, place, in_list), index) : -1;
    if (linked >= 0) {
      index = Mark{.index = static_cast<int>(field.links.size())}.json();
      field.links.push_back(linked);
    } else if (const auto data = unclaimed_.find(index); place.in_unknown_extension && data != unclaimed_.end()) {
      index = data->second.json();
      field.guessed = true;
    }
    field.doubtful = field.doubtful || (is_index(index) && place.in_unknown_extension && sounds_like_an_index(key));
  };
  if (value.is_object()) {
    for (auto part = value.begin(); part != value.end(); ++part) mark(part.key(), *part, place.inside(key), field);
  } else if (value.is_array()) {
    for (Json& entry : value)
      if (entry.is_structured())
        mark(key, entry, place, field);
      else if (!place.in_extras && key != "extras")
        link(entry, true);
  } else if (is_index(value) && !place.in_extras) {
    if (const auto use = accessor_use(key, place); use && value < list(document_.root, "accessors").size())
      value = Mark{Mark::Kind::Accessor, value.get<int>(), *use}.json();
    else if (key == "bufferView" && value < document_.views.size())
      value = Mark{Mark::Kind::View, value.get<int>()}.json();
    else
      link(value, false);
  }
}

/// Replaces marks by what they stand for, so that the text is the same however a file is numbered.
void FieldMaker::describe(Json& value, Field& field, bool alone) {
  if (value.is_structured()) {
    for (Json& part : value) describe(part, field, false);
  } else if (value.is_number_float() && std::abs(value.get<double>()) < 1e15 && value == value.get<std::int64_t>()) {
    value = value.get<std::int64_t>();
  } else if (value.is_binary()) {
    const Mark mark = Mark::of(value);
    value = "link";
    if (mark.kind == Mark::Kind::View) value = digest_of(document_.views[mark.index]);
    if (mark.kind != Mark::Kind::Accessor) return;
    const Data& found = data(mark.index);
    const Json& accessor = document_.root["accessors"][mark.index];
    value = {member(accessor, "extras"), member(accessor, "extensions")};
    if (!alone || mark.use == Use::Indices) return value.push_back(found.digest);
    field.numbers = found.numbers;
    field.bits = found.digest;
  }
}

Field FieldMaker::field(const std::string& key, const Json& value, const Place& place) {
  // A texture's use, a camera's lens and the like make sense only whole.
  if (value.is_object() && !(value.contains("index") && !place.in_extras) && place.kind != "camera")
    return object(key, value, place.inside(key));
  Field made{.name = key, .document = &document_};
  Json stored = value;
  mark(key, stored, place, made);
  if (is_measure(key, value, place)) {
    std::vector<float> numbers(value.size());
    std::transform(value.begin(), value.end(), numbers.begin(), [](const Json& x) { return x.get<float>(); });
    made.numbers = std::make_shared<std::vector<float>>(std::move(numbers));
    made.bits = digest_of(*made.numbers);
  } else {
    Json described = stored;
    describe(described, made, true);
    made.text = described.dump(-1, ' ', false, Json::error_handler_t::replace);
  }
  made.source = std::make_shared<Json>(std::move(stored));
  return made;
}

Field FieldMaker::object(const std::string& key, const Json& value, const Place& place,
                         std::initializer_list<std::string_view> skipped) {
  Field made{.name = key,
             .branch = true,
             .bag = is_one_of(key, {"extras", "extensions", "gambol", "pbrMetallicRoughness"}),
             .document = &document_};
  if (!value.is_object()) return made;
  for (auto part = value.begin(); part != value.end(); ++part)
    if (!is_one_of(part.key(), skipped)) made.parts.push_back(field(part.key(), *part, place));
  return made;
}

Packer::Packer(const Outline& outline) : outline_(outline), indices_(outline.items.size(), -1) {
  const auto& home = static_cast<const GltfDocument&>(*outline.document);
  pool_.root = home.root;
  pool_.views = home.views;
  offsets_[&home] = {};
  output_.emplace(&pool_);
  for (int item = 0; item < std::ssize(outline.items); ++item)
    if (outline.items[item].exists() && outline.items[item].kind != "clip")
      by_kind_[outline.items[item].kind].push_back(item);
  std::vector<bool> has_lanes(outline.items.size());
  for (const Lane& lane : outline.lanes) has_lanes[lane.clip] = true;
  for (const Field& entry : outline.items[0].content.find("clips")->parts)
    if (has_lanes[entry.links[0]]) by_kind_["clip"].push_back(entry.links[0]);
  for (const auto& [kind, items] : by_kind_)
    for (int index = 0; index < std::ssize(items); ++index) indices_[items[index]] = index;
}

const Packer::Offsets& Packer::adopt(const Document* document) {
  const auto [entry, is_new] = offsets_.try_emplace(document);
  if (!is_new) return entry->second;
  const auto& other = static_cast<const GltfDocument&>(*document);
  const Offsets offsets{static_cast<int>(list(pool_.root, "accessors").size()), static_cast<int>(pool_.views.size())};
  pool_.views.insert(pool_.views.end(), other.views.begin(), other.views.end());
  for (const Json& view : list(other.root, "bufferViews")) pool_.root["bufferViews"].push_back(view);
  for (Json accessor : list(other.root, "accessors")) {
    for (const char* place : {"/bufferView", "/sparse/indices/bufferView", "/sparse/values/bufferView"})
      if (const Json::json_pointer pointer(place); accessor.contains(pointer))
        accessor[pointer] = accessor[pointer].get<int>() + offsets.views;
    pool_.root["accessors"].push_back(std::move(accessor));
  }
  return entry->second = offsets;
}

int Packer::carry(const Document* document, int accessor, Use use, bool bounded) {
  accessor += adopt(document).accessors;
  const int index = output_->carry_accessor(accessor, use);
  if (bounded || (use != Use::Other && pool_.root["accessors"][accessor].contains("min"))) output_->add_bounds(index);
  return index;
}

void Packer::fill(Json& value, const Field& field, bool bounded) {
  if (value.is_structured()) {
    for (Json& part : value) fill(part, field, false);
  } else if (value.is_binary()) {
    const Mark mark = Mark::of(value);
    if (mark.kind == Mark::Kind::Link) value = std::max(index(field.links[mark.index]), 0);
    if (mark.kind == Mark::Kind::Accessor) value = carry(field.document, mark.index, mark.use, bounded);
    if (mark.kind == Mark::Kind::View) value = output_->carry_view(mark.index + adopt(field.document).views);
  }
}

Json Packer::json(const Field& field) {
  if (!field.branch) {
    Json value = source_of(field);
    fill(value, field, field.name == "POSITION");
    return value;
  }
  Json value = field.tag == kList ? Json::array() : Json::object();
  for (const Field& part : field.parts) {
    if (part.tag == kApart || part.tag == kInfluences) continue;
    Json made = json(part);
    if (field.tag == kList)
      value.push_back(std::move(made));
    else if (part.tag != kList || !made.empty())
      value[part.name] = std::move(made);
  }
  return value;
}

}  // namespace gambol::detail::gltf
