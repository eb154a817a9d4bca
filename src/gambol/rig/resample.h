#pragma once

#include "gambol/rig/clip.h"

namespace gambol {

/// The clip with a key on every frame at `fps`, from its start to the last frame within it. Stepped curves stay
/// stepped, channels with no curve get none, and labels and contacts keep their times.
[[nodiscard]] Clip resampled(const Clip& clip, double fps);

}  // namespace gambol
