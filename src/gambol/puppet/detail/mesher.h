#pragma once

#include "gambol/puppet/detail/outline.h"
#include "gambol/puppet/flat_mesh.h"

namespace gambol::puppet {

/// Triangles within an outline, with edges of up to about `spacing` and, but for the outline's own sharp corners,
/// angles of 25° or more. `seeds` must lie apart within it, and become the first vertices.
[[nodiscard]] FlatMesh mesh_outline(const std::vector<Loop>& outline, const std::vector<Vec2>& seeds, float spacing);

}  // namespace gambol::puppet
