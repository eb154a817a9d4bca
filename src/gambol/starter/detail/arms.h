#pragma once

#include <span>

#include "gambol/rig/skeleton.h"
#include "gambol/starter/detail/channels.h"

namespace gambol::detail {

/// Sets an arm's local rotations, in a pose whose trunk and legs are done. `lean` is the trunk's, in radians.
void pose_arm(const Channels& channels, int side, float time, float lean, const Skeleton& skeleton,
              std::span<Transform> pose);

}  // namespace gambol::detail
