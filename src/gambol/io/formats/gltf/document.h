#pragma once

// A parsed glTF file, and checked ways into its JSON. The specification:
// https://registry.khronos.org/glTF/specs/2.0/glTF-2.0.html

#include <deque>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gambol/io/detail/format.h"

namespace gambol::detail::gltf {

using Json = nlohmann::json;

inline constexpr std::string_view kGlbMagic = "glTF";
inline constexpr std::uint32_t kJsonChunk = 0x4E4F534A;
inline constexpr std::uint32_t kBinaryChunk = 0x004E4942;

/// The whole file, with compressed data unpacked. Meshes, skins, materials, images and clips of the character that
/// was read have the indices that they have in `root`.
struct GltfDocument : Document {
  GltfDocument() = default;
  GltfDocument(const GltfDocument&) = delete;
  GltfDocument& operator=(const GltfDocument&) = delete;

  Json root = Json::object();
  std::vector<std::string_view> views;  ///< The bytes of each buffer view, in `storage`.
  std::deque<std::string> storage;
  std::vector<int> node_of_joint;
};

/// Throws the error for a file that breaks the specification.
[[noreturn]] void damaged(std::string cause);

/// A member of an object, or null where there is no such member or no object.
[[nodiscard]] const Json& member(const Json& object, std::string_view key);
/// A member that is an array; empty if absent.
[[nodiscard]] const Json& list(const Json& object, std::string_view key);
/// A member that is a size or an offset; `otherwise` if absent.
[[nodiscard]] std::size_t whole(const Json& object, std::string_view key, std::size_t otherwise = 0);
/// `value` as an index among `count` things called `what`.
[[nodiscard]] int index_among(const Json& value, std::size_t count, std::string_view what);
/// A member that is a string; empty if absent.
[[nodiscard]] std::string text(const Json& object, std::string_view key);
/// Fills `values` from a member that is a number or a list of as many numbers; leaves them if it is absent.
void read_numbers(const Json& object, std::string_view key, std::span<float> values);
/// The name of entry `index` of one of the root's lists. Nodes and animations with none are "node7" and "animation7".
[[nodiscard]] std::string name_of(const Json& root, std::string_view kind, std::size_t index);
/// What Gambol keeps in an object's extras because glTF has no place for it.
[[nodiscard]] const Json& note(const Json& object, std::string_view key);

/// Calls `visit` with each entry of one of the root's lists and its index. Errors name the entry.
void for_each_entry(const Json& root, std::string_view kind, const std::function<void(const Json&, int)>& visit);

/// Takes an extension off the lists of those used and required.
void forget_extension(Json& root, std::string_view name);

}  // namespace gambol::detail::gltf
