#pragma once

// Data that the core of glTF does not use can only be an extension's.

#include <set>

#include "gambol/io/formats/gltf/document.h"

namespace gambol::detail::gltf {

/// The accessors that meshes, skins and animations use.
[[nodiscard]] std::set<Json> claimed_accessors(const Json& root);
/// The buffer views that accessors and images use.
[[nodiscard]] std::set<Json> claimed_views(const Json& root);

}  // namespace gambol::detail::gltf
