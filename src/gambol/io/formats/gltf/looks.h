#pragma once

// What a glTF says of its materials that a Material does not: samplers, texture transforms, extensions.

#include <span>
#include <string>

#include "gambol/rig/character.h"

namespace gambol::detail::gltf {

/// As JSON, or nothing if the character did not come from glTF.
[[nodiscard]] std::string looks_of(const Character& character);
/// A document with only those looks, or null for none.
[[nodiscard]] std::shared_ptr<const Document> document_with_looks(std::string_view looks);
/// The same for a scene that has the materials and images of all these characters, in order.
[[nodiscard]] std::shared_ptr<const Document> joined_looks(std::span<const Character* const> characters);

}  // namespace gambol::detail::gltf
