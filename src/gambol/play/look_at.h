#pragma once

#include <span>

#include "gambol/rig/skeleton.h"

namespace gambol {

struct LookOptions {
  float weight = 1;   ///< How much of the turn is made.
  float limit = kPi;  ///< The most that the gaze is turned, in radians.
};

/// Turns `joints` in the local `pose`, each by an even share, so that the last looks at the world point `target`.
/// Each must hang from the one before. `forward` is the line of sight in the last joint's own frame.
void look_at(const Skeleton& skeleton, std::span<Transform> pose, std::span<const int> joints, const Vec3& forward,
             const Vec3& target, const LookOptions& options = {});

}  // namespace gambol
