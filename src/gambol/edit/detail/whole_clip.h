#pragma once

// What the tools that work on a whole Clip share.

#include "gambol/edit/figure.h"

namespace gambol::detail {

/// When the motion starts, after any frames of a calibration pose that it jumps out of. A T-pose that the actor holds
/// and then leaves is motion.
[[nodiscard]] double first_real_frame(const Figure& figure, const Clip& clip);

/// Some seconds of each clip, one after the other, at 30 frames a second.
[[nodiscard]] Frames typical_motion(const Figure& figure, std::span<const Clip> clips);

/// The parts of `labels` between two times, on a time line that starts at the first.
[[nodiscard]] std::vector<Label> labels_within(std::span<const Label> labels, double from, double to);

}  // namespace gambol::detail
