#pragma once

#include "gambol/core/monitor.h"
#include "gambol/rig/clip.h"
#include "gambol/shot/agent.h"

namespace gambol {

/// One clip taken through an agent's places, directions and curves by the deformer and foot locking alone, with no
/// search. Times count from the clip's first frame after any calibration pose, and places with no time are spread by
/// the distance covered. The result keeps the clip's rate, labels and morph curves. A large change is a warning.
[[nodiscard]] Clip bend_clip(const Skeleton& skeleton, const Clip& clip, const Agent& agent,
                             const Monitor& monitor = {});

}  // namespace gambol
