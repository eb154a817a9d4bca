#pragma once

#include "gambol/edit/detail/hand.h"
#include "gambol/edit/feet.h"

namespace gambol::detail {

/// How a rig's joint axes lie in the body, so that two rigs can be told the same posture.
///
/// A joint's world rotation times its `axes` is the rotation of its body part. For the trunk, collars and feet that is
/// none when the figure stands facing +Z. For arms, legs, hands and fingers it takes X along the bone and Y along the
/// hinge, about which a positive turn bends the limb.
struct Anatomy {
  /// `reference` is the rest or bind pose. `typical` may be empty; it tells what that pose does not.
  Anatomy(Figure surveyed, Pose reference, const Frames& typical);

  [[nodiscard]] Quat part_rotation(std::span<const Transform> world, int joint) const {
    return world[joint].rotation * axes[joint];
  }

  Figure figure;
  Pose stance;  ///< The reference pose, or the mean of the motion where that is no pose to stand in.
  std::vector<Quat> axes;
  std::array<Hand, 2> hands;
  SoleHeights soles;
};

/// Where `trace_feet` has a leg's toe point, from world transforms.
[[nodiscard]] Vec3 toe_position(const Skeleton& skeleton, std::span<const Transform> world, const Leg& leg);

}  // namespace gambol::detail
