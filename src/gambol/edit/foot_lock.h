#pragma once

#include <array>
#include <span>
#include <vector>

#include "gambol/edit/feet.h"

namespace gambol {

/// What one frame needs so that planted feet hold still.
struct FootCorrection {
  struct Foot {
    Vec3 shift = Vec3::Zero();  ///< Of the ankle, in the world.
    float turn = 0;             ///< About Y.
    float heel_lift = 0;        ///< An angle, toes down, that spares the leg from overreaching.
  };
  std::array<Foot, 2> feet;
  float drop = 0;  ///< Of the hips, in metres, where a leg would not reach.
};

/// Smooth corrections that hold each planted point still and on the floor, and lift moving feet clear of it.
/// A foot planted well above the floor is held where it is.
[[nodiscard]] std::vector<FootCorrection> plan_foot_lock(const Figure& figure, const Frames& frames,
                                                         std::span<const Planted> contacts, const SoleHeights& soles);

/// Applies one frame's correction to its local pose. The hips move only downwards, and bones keep their lengths.
void apply_foot_correction(const Figure& figure, const FootCorrection& correction, std::span<Transform> pose);

/// Both steps, on all frames.
void lock_feet(const Figure& figure, Frames& frames, std::span<const Planted> contacts, const SoleHeights& soles);

}  // namespace gambol
