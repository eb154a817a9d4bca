#pragma once

#include <span>
#include <vector>

#include "gambol/rig/figure.h"

namespace gambol {

/// A joint outside the body that sits on a wrist or an ankle: an IK goal, or a foot that is parented to one.
struct Follower {
  int joint = 0;
  int leader = 0;
  Transform offset;
};

[[nodiscard]] std::vector<Follower> find_followers(const Figure& figure);

/// Brings each follower of a local pose to its leader.
void follow(const Skeleton& skeleton, std::span<const Follower> followers, std::span<Transform> pose);

/// Sets a joint's local translation so that it is at `position` in the world.
void place_joint(const Skeleton& skeleton, std::span<Transform> pose, int joint, const Vec3& position);

}  // namespace gambol
