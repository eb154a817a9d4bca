#pragma once

#include <cstddef>

#include "gambol/rig/skeleton.h"

namespace gambol::detail {

/// Throws unless a pose of so many transforms or matrices has one for each joint.
void require_pose_size(const Skeleton& skeleton, std::size_t size);

}  // namespace gambol::detail
