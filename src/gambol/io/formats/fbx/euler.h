#pragma once

#include "gambol/core/math.h"
#include "gambol/io/formats/fbx/scene.h"

namespace gambol::detail::fbx {

// Curves are evaluated in doubles, so that slopes can be had from differences.
using Vec3d = Eigen::Vector3d;
using Quatd = Eigen::Quaterniond;
using Affined = Eigen::Affine3d;

/// The axes in the order in which they turn a point.
using EulerOrder = std::array<int, 3>;
inline constexpr EulerOrder kXyz = {0, 1, 2};

inline Vec3d to_vector(const Triple& numbers) { return {numbers[0], numbers[1], numbers[2]}; }

/// The order that a RotationOrder property stands for.
[[nodiscard]] EulerOrder euler_order(std::int64_t code);

/// `degrees` are about X, Y and Z, whatever the order.
[[nodiscard]] Quatd from_euler(const Triple& degrees, const EulerOrder& order = kXyz);

/// Of all the angles that give `rotation`, those closest to `near`: curves made so have no flips or wraps.
[[nodiscard]] Triple to_euler(const Quatd& rotation, const Triple& near = {}, const EulerOrder& order = kXyz);

}  // namespace gambol::detail::fbx
