#pragma once

#include "gambol/rig/figure.h"

namespace gambol {

/// Where a figure is on the ground: under its hips, heading the way that they face with their sway left out.
struct Root {
  Vec2 position = Vec2::Zero();
  float heading = 0;

  [[nodiscard]] Transform transform() const { return {from_ground(position), heading_rotation(heading)}; }
};

/// Takes a pose that is over the origin, facing +Z, to `root`. `lean` banks it to its left and `height` raises it.
void carry_to_root(const Figure& figure, std::span<Transform> pose, const Root& root, float lean = 0, float height = 0);

}  // namespace gambol
