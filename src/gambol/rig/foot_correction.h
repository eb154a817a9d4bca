#pragma once

#include <array>
#include <span>

#include "gambol/rig/figure.h"

namespace gambol {

/// What one frame needs so that planted feet hold still.
struct FootCorrection {
  struct Foot {
    Vec3 shift = Vec3::Zero();  ///< Of the ankle, in the world.
    float turn = 0;             ///< About Y.
    float heel_lift = 0;        ///< An angle, toes down, that spares the leg from overreaching.
    Vec2 tilt = Vec2::Zero();   ///< To lie on a slope: a rotation vector's x and z, in the world.
  };
  std::array<Foot, 2> feet;
  float drop = 0;  ///< Of the hips, in metres, where a leg would not reach.
};

/// The axis about which a foot pitches: the line of the hips, which is defined even when the toes point straight down.
[[nodiscard]] Vec3 pitch_axis(const Figure& figure, std::span<const Transform> pose);

/// Applies one frame's correction to its local pose. The hips move only downwards, and bones keep their lengths.
void apply_foot_correction(const Figure& figure, const FootCorrection& correction, std::span<Transform> pose);

}  // namespace gambol
