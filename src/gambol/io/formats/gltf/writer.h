#pragma once

// Writing starts from the JSON of the file that the character came from, if it was glTF, and lays the character over
// it. What the character does not model is left as it was.

#include "gambol/io/formats/gltf/output.h"

namespace gambol::detail::gltf {

/// Where a character's mesh went.
struct WrittenMesh {
  int index = -1;       ///< -1 for a mesh with no vertices, which glTF cannot hold.
  int loose_slot = -1;  ///< The skin slot given to vertices with no weights, which follow the holder; or -1.
};

/// What the steps of writing share.
struct Draft {
  explicit Draft(const WriteJob& write_job);

  /// For each name, the entry of the source's list `kind` that it stands for, or -1. Entries are paired by name,
  /// and by place where only names have changed. `order` lists the source's entries in the character's order.
  [[nodiscard]] std::vector<int> match(std::string_view kind, const std::vector<std::string>& names,
                                       std::span<const int> order = {}) const;
  /// A copy of that entry, or an empty object for -1, with `name`.
  [[nodiscard]] Json entry(std::string_view kind, int index, const std::string& name) const;
  /// Appends to one of the root's lists and returns the index.
  int append(std::string_view kind, Json entry);

  const WriteJob& job;
  const Character& character;
  const GltfDocument* document;  ///< Null where the character came from another format.
  const Json& source;            ///< Its root, or an empty object.
  Output output;
  Json root;
  std::vector<WrittenMesh> meshes;
  std::vector<int> node_of_joint;
  std::vector<int> node_of_part;
  /// Whether all of the source's are there with their indices, so that what refers to them still holds.
  bool keeps_nodes = false;
  bool keeps_materials = false;
};

template <class Items>
[[nodiscard]] std::vector<std::string> names_of(const Items& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(item.name);
  return names;
}

/// Floats with no more digits than they need.
[[nodiscard]] Json to_json(std::span<const float> values);
/// Sets a member to a number or a list, unless it holds those floats already. At `usual` it is left out.
void put_numbers(Json& object, const char* key, std::span<const float> values, std::span<const float> usual);
/// Sets what `note` reads, or removes it for a null or empty value.
void put_note(Json& object, const char* key, Json value);

// The steps, in order.
void write_materials(Draft& draft);
void write_meshes(Draft& draft);
void write_nodes(Draft& draft);
void write_clips(Draft& draft);

void write(const WriteJob& job);

}  // namespace gambol::detail::gltf
