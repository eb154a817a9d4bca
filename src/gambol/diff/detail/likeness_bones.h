#pragma once

#include "gambol/diff/pairing.h"
#include "gambol/rig/body.h"

namespace gambol::detail {

/// What stands for one bone in one figure: the way from a joint to another, or an axis of the joint's own frame.
struct Pointer {
  int from = 0;
  int to = -1;
  Vec3 axis = Vec3::Zero();
};

struct SharedBone {
  std::array<Pointer, 2> sides;  ///< In the reference and in the other.
  float weight = 0;              ///< Its share of the length of all.
  int parent = -1;               ///< The bone that ends where it starts.
};

/// What two figures can be compared by.
struct SharedBones {
  std::vector<SharedBone> bones;
  std::array<int, 2> hubs{};                  ///< The joints that carry each figure about.
  std::array<std::optional<Body>, 2> bodies;  ///< Both or neither.
  std::array<float, 2> sizes{};
  /// Where the two are one rig: for each joint of the reference, its partner or -1. Otherwise empty.
  std::vector<int> partners;
  std::vector<Quat> axes;  ///< By joint of the reference: from its partner's frame to its own.
};

[[nodiscard]] SharedBones share_bones(const Character& reference, const Character& other);

}  // namespace gambol::detail
