#pragma once

#include <array>
#include <span>
#include <vector>

#include "gambol/core/math.h"
#include "gambol/core/monitor.h"

namespace gambol::puppet {

/// A row for each vertex and a column for each handle.
using WeightTable = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Bounded biharmonic weights (Jacobson, Baran, Popović and Sorkine, 2011) over a flat or curved surface, each row
/// divided by its sum. A handle is the vertices at which its weight is 1 and all others are 0; one with no vertices
/// weighs nothing. A piece of the mesh that has no handle follows the nearest, with a warning.
[[nodiscard]] WeightTable biharmonic_weights(std::span<const Vec3> vertices,
                                             std::span<const std::array<int, 3>> triangles,
                                             std::span<const std::vector<int>> handles, const Monitor& monitor = {});

}  // namespace gambol::puppet
