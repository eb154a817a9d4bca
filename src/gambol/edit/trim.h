#pragma once

#include "gambol/rig/clip.h"

namespace gambol {

/// The part of a clip between two times, moved to start at 0. It keeps the keys that it has there, with their
/// interpolation, and gains one at each cut that falls between keys. Labels and contacts are cut with it.
/// Times past the clip's ends are taken as those ends; a span with nothing of the clip in it is an error.
[[nodiscard]] Clip trim(const Clip& clip, double from, double to);

/// The clip with its motion continued backwards over any T-pose frames that an exporter put before it.
/// Its time line stays the same. A clip with no such frames, or with no figure, is returned as it is.
[[nodiscard]] Clip without_calibration_pose(const Skeleton& skeleton, Clip clip);

}  // namespace gambol
