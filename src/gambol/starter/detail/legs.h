#pragma once

#include <span>
#include <vector>

#include "gambol/starter/detail/score.h"

namespace gambol::detail {

/// A foot in the world. Radians.
struct Foot {
  Vec3 ankle;
  float heading = 0;
  float pitch = 0;  ///< Toes up.
  float toe_bend = 0;
};

/// The Hips joint in the world.
struct Pelvis {
  Vec3 position = Vec3::Zero();
  Quat rotation = Quat::Identity();
  float heading = 0;         ///< Without the to and fro of the steps.
  Vec2 tilt = Vec2::Zero();  ///< Into the acceleration: radians to the left, and ahead.
  float lean = 0;            ///< Of the trunk, forwards.

  [[nodiscard]] Vec3 socket(int side) const { return position + rotation * hip_socket(side); }
};

/// A foot on the ground rocks about its heel, lies flat, rises about its ball and tips over its toes.
/// `rock` is the keyed part of that.
[[nodiscard]] Foot planted_foot(const Footfall& footfall, const Spline& rock, int tick);

/// One foot on every tick.
[[nodiscard]] std::vector<Foot> move_foot(const Score& score, int side, std::span<const Pelvis> pelvis);

/// Sets a leg's local rotations.
void pose_leg(int side, const Pelvis& pelvis, const Foot& foot, float knee_out, std::span<Transform> pose);

}  // namespace gambol::detail
