#include "gambol/io/formats/gltf/outline.h"

#include <fmt/core.h>

#include <set>

#include "gambol/io/formats/gltf/uri.h"

namespace gambol::detail::gltf {
namespace {

using Role = Field::Role;

Field apart(std::string name, std::span<const float> numbers, Json source = {}) {
  const auto kept = std::make_shared<std::vector<float>>(numbers.begin(), numbers.end());
  for (float& number : *kept) number += 0.0f;  // Turns -0 into 0.
  return {.name = std::move(name),
          .numbers = kept,
          .bits = digest_of(*kept),
          .modelled = true,
          .tag = kApart,
          .source = std::make_shared<Json>(std::move(source))};
}

Field apart_list(std::string name) {
  return {.name = std::move(name), .branch = true, .bag = true, .modelled = true, .tag = kApart};
}

void add_entry(Field& list, int item, Field entry = {}) {
  if (item < 0) return;
  entry.links = {item};
  entry.listed = true;
  entry.quiet = list.quiet;
  list.parts.push_back(std::move(entry));
}

Field* find_part(Field& field, std::string_view name) { return const_cast<Field*>(field.find(name)); }

class Outliner {
 public:
  Outliner(const Character& character, const GltfDocument& document)
      : character_(character), root_(document.root), maker_(document) {
    outline_ = {.format = ".glb", .dialect = "glTF", .document = &document, .pack = pack};
    outline_.items.resize(maker_.item_count());
    for (const Json& buffer : list(root_, "buffers"))
      if (buffer.contains("uri") && !text(buffer, "uri").starts_with("data:")) outline_.has_side_data = true;
    for (const Part& part : character.parts) skins_of_mesh_[part.mesh].insert(part.skin);
  }

  Outline run() && {
    add_file();
    for (const Table& table : kTables) {
      const Json& entries = maker_.entries(table.kind);
      for (int index = 0; index < std::ssize(entries); ++index) add_item(table.kind, index, entries[index]);
    }
    for (int joint = 0; joint < character_.skeleton.size(); ++joint) finish_node(joint);
    add_lanes(outline_, maker_);
    return std::move(outline_);
  }

 private:
  void add_file() {
    Json rest = Json::object();
    for (auto part = root_.begin(); part != root_.end(); ++part) {
      const auto is_table = [&](const Table& table) { return part.key() == table.pointer + 1; };
      if (std::ranges::none_of(kTables, is_table) && part.key() != "accessors" && !part.key().starts_with("buffer"))
        rest[part.key()] = *part;
    }
    for (const Table& table : kTables)
      if (const Json::json_pointer pointer(table.pointer); rest.contains(pointer) && rest[pointer].is_array()) {
        Json& extension = rest[pointer.parent_pointer()];
        extension.erase(pointer.back());
        if (extension.empty()) rest["extensions"].erase(pointer.parent_pointer().back());
      }
    Field file = maker_.object("", rest, {.kind = "file"}, {"extensionsUsed", "extensionsRequired"});
    if (Field* asset = find_part(file, "asset"))
      for (Field& part : asset->parts) part.quiet = part.name == "generator" || part.name == "version";
    for (const char* key : {"extensionsUsed", "extensionsRequired"}) {
      Field names{.name = key, .branch = true, .bag = true, .quiet = true, .tag = kList};
      for (const Json& name : list(root_, key)) names.parts.push_back({.name = name.dump(), .source = borrowed(&name)});
      file.parts.push_back(std::move(names));
    }
    Field clips{.name = "clips", .branch = true, .quiet = true, .tag = kApart};
    for (std::size_t index = 0; index < maker_.entries("clip").size(); ++index)
      add_entry(clips, maker_.item("clip", index));
    file.parts.push_back(std::move(clips));
    outline_.items[0] = {.kind = "file", .content = std::move(file)};
  }

  void add_item(std::string_view kind, int index, const Json& json) {
    const int self = maker_.item(kind, index);
    const FieldMaker::Place place{.kind = kind};
    Field content;
    if (kind == "joint") {
      content = maker_.object("", json, place, {"children", "matrix", "translation", "rotation", "scale", "weights"});
    } else if (kind == "clip") {
      content = maker_.object("", json, place, {"channels", "samplers"});
    } else if (kind == "mesh") {
      content = mesh_content(index, json);
    } else if (kind == "skin") {
      content = skin_content(index, json);
    } else if (kind == "image") {
      content = image_content(index, json);
    } else if (kind == "scene") {
      content = maker_.object("", json, place, {"nodes"});
      content.parts.push_back(node_list("nodes", json));
    } else {
      content = maker_.object("", json, place);
    }
    if (Field* name = find_part(content, "name")) name->role = Role::Name;
    const Json& name = member(json, "name");
    outline_.items[self] = {.kind = std::string(kind),
                            .name = name.is_string() ? name.get<std::string>() : "",
                            .id = index,
                            .clip = kind == "clip" ? index : -1,
                            .content = std::move(content)};
  }

  Field node_list(const char* key, const Json& json) const {
    Field nodes = apart_list(key);
    nodes.quiet = nodes.name == "children";  // Each child states its parent; this is only their order.
    for (const Json& node : list(json, key)) add_entry(nodes, maker_.item("joint", node));
    return nodes;
  }

  void finish_node(int joint) {
    const std::vector<int>& nodes = maker_.document().node_of_joint;
    const Json& json = root_["nodes"][nodes[joint]];
    Item& item = outline_.items[maker_.item("joint", nodes[joint])];
    item.joint = joint;
    item.spaces[1].kind = Space::Kind::Quaternion;
    std::vector<Field>& parts = item.content.parts;
    parts.push_back({.name = "parent", .role = Role::Parent, .modelled = true, .tag = kApart});
    if (const int parent = character_.skeleton.parent(joint); parent >= 0)
      parts.back().links = {maker_.item("joint", nodes[parent])};
    parts.push_back(node_list("children", json));

    Transform rest = character_.skeleton[joint].rest;
    if (rest.rotation.w() < 0) rest.rotation.coeffs() *= -1;
    const auto add = [&](const char* key, std::span<const float> numbers) {
      parts.push_back(apart(key, numbers, {{"stated", member(json, key)}, {"matrix", member(json, "matrix")}}));
    };
    add("translation", {rest.translation.data(), 3});
    add("rotation", {rest.rotation.coeffs().data(), 4});
    add("scale", {rest.scale.data(), 3});

    const int mesh = maker_.item("mesh", member(json, "mesh"));
    if (mesh < 0 || list(json, "weights").empty()) return;
    const std::vector<int> targets = morph_targets_of(outline_.items[mesh]);
    Field weights = apart_list("weights");
    for (std::size_t target = 0; target < std::min(targets.size(), json["weights"].size()); ++target)
      add_entry(weights, targets[target], weight_field(json["weights"][target]));
    parts.push_back(std::move(weights));
  }

  static Field weight_field(const Json& weight) {
    return apart("weight", std::array{weight.is_number() ? weight.get<float>() : 0.0f}, weight);
  }

  Field skin_content(int index, const Json& json) {
    Field content = maker_.object("", json, {.kind = "skin"}, {"joints", "inverseBindMatrices"});
    Field joints = apart_list("joints");
    const Json& binds = member(json, "inverseBindMatrices");
    for (std::size_t slot = 0; slot < list(json, "joints").size(); ++slot) {
      const float* matrix = binds.is_null() ? character_.skins[index].inverse_binds[slot].data()
                                            : maker_.data(binds).numbers->data() + 16 * slot;
      Field bind = apart("bind matrix", {matrix, 16});
      bind.source = binds.is_null() ? nullptr : std::make_shared<std::vector<float>>(matrix, matrix + 16);
      add_entry(joints, maker_.item("joint", json["joints"][slot]), std::move(bind));
    }
    content.parts.push_back(std::move(joints));
    return content;
  }

  Field image_content(int index, const Json& json) {
    Field content = maker_.object("", json, {.kind = "image"}, {"uri", "bufferView", "mimeType"});
    const std::string uri = text(json, "uri"), &bytes = character_.images[index].bytes;
    const bool beside = !uri.empty() && !uri.starts_with("data:");
    if (beside && !bytes.empty()) outline_.pictures.push_back({decode_percent(uri), bytes});
    content.parts.push_back(
        {.name = "picture",
         .text = bytes.empty() ? "missing " + uri : std::to_string(digest_of(bytes)),
         .bits = beside ? digest_of(uri) : 0,
         .tag = kApart,
         .source = std::make_shared<std::pair<const Json*, const Image*>>(&json, &character_.images[index])});
    return content;
  }

  Field mesh_content(int index, const Json& json) {
    const int self = maker_.item("mesh", index);
    Field content = maker_.object("", json, {.kind = "mesh"}, {"primitives", "weights"});
    if (Field* extras = find_part(content, "extras"))
      std::erase_if(extras->parts, [](const Field& part) { return part.name == "targetNames"; });
    const Json& given = list(json, "primitives");
    Field primitives{
        .name = "primitives", .text = std::to_string(given.size()), .branch = true, .mesh = self, .tag = kList};
    Field topology{.name = "topology", .role = Role::Topology, .modelled = true, .mesh = self, .tag = kApart};
    std::size_t target_count = 0;
    for (const Json& primitive : given) {
      primitives.parts.push_back(primitive_field(index, primitive));
      primitives.parts.back().name = std::to_string(primitives.parts.size() - 1);
      const Json &position = member(member(primitive, "attributes"), "POSITION"), &faces = member(primitive, "indices");
      topology.text += fmt::format("{} {} {}\n", whole(primitive, "mode", 4),
                                   position.is_null() ? 0 : maker_.data(position).numbers->size(),
                                   faces.is_null() ? 0 : maker_.data(faces).digest);
      target_count = std::max(target_count, list(primitive, "targets").size());
    }
    Field targets = apart_list("morph targets");
    for (std::size_t target = 0; target < target_count; ++target) {
      add_entry(targets, static_cast<int>(outline_.items.size()));
      outline_.items.push_back(morph_item(self, json, target));
    }
    content.parts.insert(content.parts.end(), {std::move(primitives), std::move(topology), std::move(targets)});
    return content;
  }

  Field primitive_field(int mesh, const Json& json) {
    const int self = maker_.item("mesh", mesh);
    Field primitive = maker_.object("", json, {.kind = "mesh"}, {"targets"});
    for (Field& part : primitive.parts)
      if (part.name == "indices" || part.name == "mode") {
        part.mesh = self;
        part.modelled = true;
      }
    Field* attributes = find_part(primitive, "attributes");
    if (attributes == nullptr) return primitive;
    if (std::optional<Field> influences = influences_field(mesh, json["attributes"])) {
      const Json& taken = source_of(*influences)["attributes"];
      std::erase_if(attributes->parts, [&](const Field& part) { return taken.contains(part.name); });
      attributes->parts.push_back(std::move(*influences));
    }
    for (Field& part : attributes->parts) {
      part.mesh = self;
      part.modelled = part.name == "POSITION" || part.tag == kInfluences || part.name.starts_with("JOINTS_") ||
                      part.name.starts_with("WEIGHTS_");
    }
    return primitive;
  }

  /// Joints are counted in the order in which they are first used, so that the order of the skin's list is no change.
  std::optional<Field> influences_field(int mesh, const Json& attributes) {
    const std::set<int>& skins = skins_of_mesh_[mesh];
    if (skins.size() != 1 || *skins.begin() < 0 || !attributes.contains("JOINTS_0")) return std::nullopt;
    const Json& joints = list(root_["skins"][*skins.begin()], "joints");
    Field field{.name = "skin weights", .loose = true, .tag = kInfluences, .document = &maker_.document()};
    Json source = {{"attributes", Json::object()}, {"skin slots", Json::array()}};
    const auto weights = std::make_shared<std::vector<float>>();
    std::vector<int> rank(joints.size(), -1), ranks;
    float last_slot = 0;
    for (int set = 0; attributes.contains(fmt::format("JOINTS_{}", set)); ++set) {
      const std::string slots_key = fmt::format("JOINTS_{}", set), weights_key = fmt::format("WEIGHTS_{}", set);
      if (!attributes.contains(weights_key)) return std::nullopt;
      const std::vector<float>& slots = *maker_.data(attributes[slots_key]).numbers;
      const std::vector<float>& shares = *maker_.data(attributes[weights_key]).numbers;
      if (slots.size() != shares.size()) return std::nullopt;
      for (std::size_t at = 0; at < slots.size(); ++at) {
        last_slot = std::max(last_slot, slots[at]);
        if (shares[at] == 0) continue;
        if (!(slots[at] >= 0 && slots[at] < static_cast<float>(joints.size()))) return std::nullopt;
        const auto slot = static_cast<std::size_t>(slots[at]);
        if (rank[slot] < 0) {
          rank[slot] = static_cast<int>(field.links.size());
          field.links.push_back(maker_.item("joint", joints[slot]));
          source["skin slots"].push_back(slot);
        }
        ranks.push_back(rank[slot]);
      }
      weights->insert(weights->end(), shares.begin(), shares.end());
      for (const std::string& key : {slots_key, weights_key}) source["attributes"][key] = attributes[key];
    }
    source["last slot"] = last_slot;
    field.text = std::to_string(digest_of(ranks));
    field.numbers = weights;
    field.bits = digest_of(*weights);
    field.source = std::make_shared<Json>(std::move(source));
    return field;
  }

  Item morph_item(int mesh, const Json& json, std::size_t target) {
    Item item{
        .kind = "morph target", .id = static_cast<std::int64_t>(target), .content = {.branch = true, .mesh = mesh}};
    std::vector<Field>& parts = item.content.parts;
    const Json& names = member(member(json, "extras"), "targetNames");
    if (names.is_array() && target < names.size() && names[target].is_string()) {
      item.name = names[target].get<std::string>();
      parts.push_back({.name = "name", .text = item.name, .role = Role::Name, .tag = kApart});
    }
    parts.push_back(weight_field(target < list(json, "weights").size() ? json["weights"][target] : Json()));
    Field shapes{.name = "primitives", .branch = true, .tag = kList};
    for (const Json& primitive : json["primitives"]) {
      const Json& targets = list(primitive, "targets");
      shapes.parts.push_back(maker_.object(std::to_string(shapes.parts.size()),
                                           target < targets.size() ? targets[target] : Json(),
                                           {.kind = "mesh", .outer = "attributes"}));
      if (Field* offsets = find_part(shapes.parts.back(), "POSITION")) offsets->modelled = true;
    }
    parts.push_back(std::move(shapes));
    return item;
  }

  const Character& character_;
  const Json& root_;
  FieldMaker maker_;
  Outline outline_;
  std::map<int, std::set<int>> skins_of_mesh_;
};

}  // namespace

std::vector<int> morph_targets_of(const Item& mesh) {
  std::vector<int> targets;
  if (const Field* listed = mesh.content.find("morph targets"))
    for (const Field& entry : listed->parts) targets.push_back(entry.links[0]);
  return targets;
}

bool has_document(const Character& character) {
  return dynamic_cast<const GltfDocument*>(character.document.get()) != nullptr;
}

Outline outline_of(const Character& character) {
  const auto* document = dynamic_cast<const GltfDocument*>(character.document.get());
  if (document == nullptr) return {};
  const Json& root = document->root;
  const bool as_read = character.skeleton.size() == std::ssize(document->node_of_joint) &&
                       character.skins.size() == list(root, "skins").size() &&
                       character.images.size() == list(root, "images").size();
  if (!as_read) return {};
  try {
    return Outliner(character, *document).run();
  } catch (const Json::exception& error) {
    damaged(fmt::format("a value is of the wrong kind ({})", error.what()));
  }
}

}  // namespace gambol::detail::gltf
