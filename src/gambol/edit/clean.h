#pragma once

#include "gambol/rig/clip.h"

namespace gambol {

/// The clip with the planted feet of each two-legged figure held still on y = 0, and a key on each of its frames.
/// Only legs bend and hips rise or sink. A cycle played in place gets feet that move at one even speed, and steps and
/// slopes keep their heights. A skeleton with no figure is an error.
[[nodiscard]] Clip clean_feet(const Skeleton& skeleton, const Clip& clip);

}  // namespace gambol
