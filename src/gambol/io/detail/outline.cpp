#include "gambol/io/detail/outline.h"

#include <fmt/core.h>

#include <unordered_map>

#include "gambol/core/files.h"
#include "gambol/io/formats/fbx/document.h"

namespace gambol::detail {
namespace {

bool are_close(const std::vector<float>* a, const std::vector<float>* b) {
  if (a == nullptr || b == nullptr) return a == b;
  float largest = 0.1f;
  for (const float number : *a) largest = std::max(largest, std::abs(number));
  return std::ranges::equal(*a, *b, [&](float x, float y) { return x == y || std::abs(x - y) <= 1e-5f * largest; });
}

bool counts_for_nothing(const Field* field) {
  return field == nullptr || field->quiet ||
         (field->bag && std::ranges::all_of(field->parts, [](const Field& part) { return counts_for_nothing(&part); }));
}

}  // namespace

const Field* Field::find(std::string_view part) const {
  const auto found = std::ranges::find(parts, part, &Field::name);
  return found == parts.end() ? nullptr : &*found;
}

const Field* Field::find(Role wanted) const {
  const auto found = std::ranges::find(parts, wanted, &Field::role);
  return found == parts.end() ? nullptr : &*found;
}

void Field::for_each(const std::function<void(const Field&)>& visit) const {
  visit(*this);
  for (const Field& part : parts) part.for_each(visit);
}

bool is_identical(const Field* a, const Field* b) {
  if (a == nullptr || b == nullptr) return a == b;
  return a->name == b->name && a->text == b->text && a->bits == b->bits && a->links == b->links &&
         std::ranges::equal(a->parts, b->parts, [](const Field& x, const Field& y) { return is_identical(&x, &y); });
}

bool is_equivalent(const Field* a, const Field* b) {
  if (counts_for_nothing(a) && counts_for_nothing(b)) return true;
  if (a == nullptr || b == nullptr || a->text != b->text || a->links != b->links) return false;
  if (a->bits != b->bits && !are_close(a->numbers.get(), b->numbers.get())) return false;
  std::unordered_map<std::string, std::array<const Field*, 2>> pairs;
  for (const int side : {0, 1}) {
    const Field* field = side == 0 ? a : b;
    std::size_t part = 0;
    for (std::string& key : part_keys(field)) pairs[std::move(key)][side] = &field->parts[part++];
  }
  return std::ranges::all_of(pairs, [](const auto& pair) { return is_equivalent(pair.second[0], pair.second[1]); });
}

std::vector<std::string> part_keys(const Field* field) {
  std::vector<std::string> keys;
  if (field == nullptr) return keys;
  std::unordered_map<std::string, int> seen;
  keys.reserve(field->parts.size());
  for (const Field& part : field->parts) {
    const std::string key = fmt::format("{}\n{}", part.name, part.listed ? part.links.front() : -1);
    keys.push_back(fmt::format("{}\n{}", key, seen[key]++));
  }
  return keys;
}

std::string field_path(const std::string& path, const Field& part) {
  if (part.name.empty() || part.name == "Properties70") return path;
  return path.empty() ? part.name : path + '.' + part.name;
}

std::string Item::title() const {
  if (kind == "file") return "the file";
  return name.empty() ? fmt::format("{} {}", kind, id) : fmt::format("{} \"{}\"", kind, name);
}

bool is_below_folder(const std::filesystem::path& name) {
  return name.is_relative() && name.has_filename() && std::ranges::count(name, "..") == 0 &&
         name.string().find_first_of(":\\") == std::string::npos;
}

bool has_room(const std::filesystem::path& model, const SideFile& file) {
  const std::filesystem::path place = model.parent_path() / file.name;
  std::error_code ignored;
  return !std::filesystem::exists(place, ignored) ||
         (std::filesystem::file_size(place, ignored) == file.bytes.size() && read_file(place) == file.bytes);
}

Outline read_outline(const Character& character, std::string_view bytes) {
  Outline outline = gltf::outline_of(character);
  if (outline.items.empty()) outline = fbx::outline_of(character);
  if (outline.items.empty() && !bytes.empty()) outline = bvh::outline_of(character, bytes);
  return outline;
}

std::string encoding_of(const Character& character) {
  if (const auto* document = dynamic_cast<const fbx::FbxDocument*>(character.document.get()))
    return document->tree.binary ? "binary FBX" : "ASCII FBX";
  return gltf::has_document(character) ? "glTF" : "";
}

std::uint64_t digest_of(std::string_view bytes, std::uint64_t seed) {
  seed = (seed ^ seed >> 31U) * 0x9E3779B97F4A7C15U;
  return seed + std::hash<std::string_view>()(bytes);
}

}  // namespace gambol::detail
