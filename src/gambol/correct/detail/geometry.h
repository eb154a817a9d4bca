#pragma once

#include <span>
#include <vector>

#include "gambol/core/math.h"

namespace gambol::detail {

[[nodiscard]] Eigen::AlignedBox3f bounds_of(std::span<const Vec3> points);

/// The diagonal of the bounds.
[[nodiscard]] float extent_of(std::span<const Vec3> points);

/// How far apart two copies of one of these points may lie, for rounding alone.
[[nodiscard]] float rounding_of(std::span<const Vec3> points);

/// How far one of these points may have moved in another program's file, and still count as untouched.
[[nodiscard]] inline float untouched_reach(std::span<const Vec3> points) { return 2e-4f * extent_of(points); }

/// For a sum of `to * from.transpose()`, the rotation that best takes each `from` to its `to`.
[[nodiscard]] Mat3 best_rotation(const Mat3& covariance);

/// For a sum of `v * v.transpose()`, the rows that give a vector's coordinates in the plane in which they spread most.
[[nodiscard]] Eigen::Matrix<float, 2, 3> widest_plane(const Mat3& scatter);

}  // namespace gambol::detail
