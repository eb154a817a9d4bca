#pragma once

#include "gambol/rig/mesh.h"

namespace gambol::detail::gltf {

/// Makes every attribute one value per vertex. A vertex whose corners disagree is copied, and the copies go last,
/// so the mesh's own vertices keep their order.
void split_vertices(Mesh& mesh);

/// Brings values within glTF's rules, changing only those that break them: unit normals, colours from 0 to 1,
/// influences in fours that are positive, distinct and sum to 1. Vertices with no weight get a slot past all others,
/// which is returned; -1 if there are none.
[[nodiscard]] int make_values_legal(Mesh& mesh);

}  // namespace gambol::detail::gltf
