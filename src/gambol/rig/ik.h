#pragma once

#include <span>

#include "gambol/rig/skeleton.h"

namespace gambol {

/// Three joints, each hanging from the one before. Twist joints may lie between them.
struct Limb {
  int upper = -1;   ///< Hip or shoulder.
  int middle = -1;  ///< Knee or elbow.
  int end = -1;     ///< Ankle or wrist.
};

/// Turns a limb's upper and middle joints in the local `pose` so that its end is at the world point `target`, or as
/// near as the bones allow. The limb stays in the plane that it is bent in and the end keeps its world rotation.
/// `bend_towards` is the world direction in which the middle joint goes if the limb is all but straight.
void reach(const Skeleton& skeleton, std::span<Transform> pose, const Limb& limb, const Vec3& target,
           const Vec3& bend_towards);

/// Sets a joint's local rotation so that its world rotation is `rotation`.
void set_world_rotation(const Skeleton& skeleton, std::span<Transform> pose, int joint, const Quat& rotation);

}  // namespace gambol
