#pragma once

// The meshes of a shot's set.

#include "gambol/shot/shot.h"

namespace gambol::detail {

/// The chosen parts of a file, as still meshes in the world.
[[nodiscard]] Character load_parts(const MeshParts& parts, const Monitor& monitor);

using Corners = std::array<Vec3, 3>;
[[nodiscard]] std::vector<Corners> triangles_of(const Mesh& mesh);
[[nodiscard]] std::vector<Corners> triangles_of(const Character& still);
/// Triangles that fill a polygon on the ground, whatever its corners' heights.
[[nodiscard]] std::vector<Corners> fill_polygon(std::span<const Vec3> corners);

/// Plain blocks and posts that show the obstacles that have no mesh. It has no parts if there are none.
[[nodiscard]] Character obstacle_shapes(std::span<const Obstacle> obstacles);

}  // namespace gambol::detail
