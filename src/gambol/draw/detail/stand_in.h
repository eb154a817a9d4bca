#pragma once

// Plainer versions of a character, for when it is far off or has no mesh.

#include "gambol/draw/detail/wardrobe.h"
#include "gambol/rig/figure.h"

namespace gambol::detail {

/// The figure with a club for each bone, as one skinned mesh.
[[nodiscard]] Character in_bones(const Figure& figure, float stature);

/// The character as one mesh, of as few triangles as keep its surface within `error` metres. Its materials and
/// textures become the colours of its vertices, and each vertex follows one joint. The skin is the only one.
[[nodiscard]] Character simplified(const Character& character, const Wardrobe& wardrobe, float error);

}  // namespace gambol::detail
