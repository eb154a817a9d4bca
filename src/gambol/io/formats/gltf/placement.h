#pragma once

// KHR_texture_transform. A Material has no place for it, so it is applied to the UVs, and undone in glTF output.

#include "gambol/io/formats/gltf/document.h"
#include "gambol/rig/mesh.h"

namespace gambol::detail::gltf {

[[nodiscard]] const Json& texture_transform(const Json& texture_info);
[[nodiscard]] int uv_set_of(const Json& texture_info);

/// Whether a material places all the textures on a UV set alike. If not, the UVs follow the first.
[[nodiscard]] bool is_placed_alike(const Json& material);

/// Moves each face's UVs as its material in `root` says.
void place_textures(Mesh& mesh, const Json& root);
/// The reverse. UVs that are still those of `stored`, as a file had them, become exactly those again.
void unplace_textures(Mesh& mesh, const Json& root, const Mesh& stored);

}  // namespace gambol::detail::gltf
