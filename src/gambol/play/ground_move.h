#pragma once

#include "gambol/core/math.h"

namespace gambol {

/// A step along the ground and a turn about Y: where a character stands, or how it has moved in its own frame.
/// In doubles, since a long game sums millions of them.
struct GroundMove {
  double x = 0;
  double z = 0;
  double heading = 0;  ///< Radians, with whole turns counted.

  /// This, then `next` from where this ends.
  [[nodiscard]] GroundMove operator*(const GroundMove& next) const {
    const double c = std::cos(heading), s = std::sin(heading);
    return {x + c * next.x + s * next.z, z + c * next.z - s * next.x, heading + next.heading};
  }
  [[nodiscard]] GroundMove inverse() const { return GroundMove{0, 0, -heading} * GroundMove{-x, -z, 0}; }
  [[nodiscard]] Transform transform() const {
    return {Vec3(static_cast<float>(x), 0, static_cast<float>(z)),
            heading_rotation(static_cast<float>(std::remainder(heading, 2 * std::numbers::pi)))};
  }
};

}  // namespace gambol
