#include "gambol/io/formats/gltf/looks.h"

#include "gambol/io/formats/gltf/document.h"

namespace gambol::detail::gltf {
namespace {

bool is_about_looks(const Json& extension) {
  if (!extension.is_string()) return false;
  const auto& name = extension.get_ref<const std::string&>();
  return (name.find("_materials_") != std::string::npos || name.find("_texture_") != std::string::npos) &&
         name != "KHR_materials_variants";
}

/// Its materials and images are as many as the character's.
Json looks_in(const Character& character) {
  Json looks = Json::object();
  const auto* document = dynamic_cast<const GltfDocument*>(character.document.get());
  if (document == nullptr || list(document->root, "materials").size() != character.materials.size() ||
      list(document->root, "images").size() != character.images.size())
    return looks;
  const Json& root = document->root;
  for (const char* key : {"materials", "textures", "samplers"})
    if (!list(root, key).empty()) looks[key] = root[key];
  for (std::size_t image = 0; image < character.images.size(); ++image) looks["images"].push_back(Json::object());
  for (const char* key : {"extensionsUsed", "extensionsRequired"})
    for (const Json& extension : list(root, key))
      if (is_about_looks(extension)) looks[key].push_back(extension);
  if (const Json& rights = member(member(root, "asset"), "copyright"); rights.is_string())
    looks["asset"]["copyright"] = rights;
  return looks;
}

void move_index(Json& object, const char* key, std::size_t by) {
  if (member(object, key).is_number_unsigned()) object[key] = object[key].get<std::size_t>() + by;
}

void move_textures(Json& object, std::size_t by) {
  if (!object.is_object()) return;
  for (auto entry = object.begin(); entry != object.end(); ++entry) {
    if (entry.key().ends_with("Texture")) move_index(entry.value(), "index", by);
    move_textures(entry.value(), by);
  }
}

void join(Json& all, Json own) {
  const auto size = [&](const char* key) { return list(all, key).size(); };
  for (Json& material : own["materials"]) move_textures(material, size("textures"));
  for (Json& texture : own["textures"]) {
    move_index(texture, "source", size("images"));
    move_index(texture, "sampler", size("samplers"));
    if (member(texture, "extensions").is_object())
      for (Json& extension : texture["extensions"]) move_index(extension, "source", size("images"));
  }
  for (const char* key : {"materials", "textures", "samplers", "images"})
    for (Json& entry : own[key]) all[key].push_back(std::move(entry));
  for (const char* key : {"extensionsUsed", "extensionsRequired"})
    for (const Json& extension : own[key])
      if (std::count(all[key].begin(), all[key].end(), extension) == 0) all[key].push_back(extension);
  const std::string known = text(member(all, "asset"), "copyright"), rights = text(member(own, "asset"), "copyright");
  if (known.find(rights) == std::string::npos) all["asset"]["copyright"] = known + (known.empty() ? "" : "; ") + rights;
}

std::shared_ptr<const Document> document_of(Json root) {
  auto document = std::make_shared<GltfDocument>();
  document->root = std::move(root);
  return document;
}

}  // namespace

std::string looks_of(const Character& character) {
  const Json looks = looks_in(character);
  return looks.empty() ? "" : looks.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::shared_ptr<const Document> document_with_looks(std::string_view looks) {
  if (looks.empty()) return nullptr;
  constexpr int kDeepest = 256;
  Json root = Json::parse(looks, [](int depth, Json::parse_event_t, Json&) { return depth < kDeepest; }, false);
  if (!root.is_object()) damaged("a character's materials are not JSON");
  return document_of(std::move(root));
}

std::shared_ptr<const Document> joined_looks(std::span<const Character* const> characters) {
  Json all = Json::object();
  bool any = false;
  for (const Character* character : characters) {
    Json own = looks_in(*character);
    any = any || !own.empty();
    if (own.empty()) {
      for (const Material& material : character->materials) own["materials"].push_back({{"name", material.name}});
      own["images"] = Json::array_t(character->images.size(), Json::object());
    }
    join(all, std::move(own));
  }
  return any ? document_of(std::move(all)) : nullptr;
}

}  // namespace gambol::detail::gltf
