#pragma once

// What the tools that work on a whole Clip share.

#include "gambol/rig/figure.h"

namespace gambol::detail {

/// When the motion starts, after any frames of a calibration pose that it jumps out of. A T-pose that the actor holds
/// and then leaves is motion.
[[nodiscard]] double first_real_frame(const Figure& figure, const Clip& clip);

/// The time of a figure's last key. A camera's may be later.
[[nodiscard]] double figure_end(const Skeleton& skeleton, const Body& body, const Clip& clip);

/// Some seconds of each clip, one after the other, at 30 frames a second.
[[nodiscard]] Frames typical_motion(const Figure& figure, std::span<const Clip> clips);

/// Poses at the clip's own rate, up to the first frame that is not before its end, or `end`.
[[nodiscard]] Frames every_frame(const Skeleton& skeleton, const Clip& clip, double end = INFINITY);

/// `clip` with `frames` for the motion of its joints. Its morph curves, labels and contacts stay.
[[nodiscard]] Clip with_frames(const Skeleton& skeleton, const Clip& clip, const Frames& frames);

/// How many turns of a cycle of `steps` frames last longer than `seconds`. Past any camera's rate they last less, or
/// a file of three frames could ask for millions.
[[nodiscard]] inline int spare_turns(double seconds, double fps, int steps) {
  return 1 + static_cast<int>(seconds * std::min(fps, 1000.0)) / steps;
}

/// What `edit` makes of `frames`, frame for frame. If they are a closed cycle, it gets them with more turns before and
/// after, so that what it smooths over time closes too.
[[nodiscard]] Frames edit_keeping_cycle(const Figure& figure, const Frames& frames,
                                        const std::function<Frames(Frames)>& edit);

/// The parts of `labels` between two times, on a time line that starts at the first.
[[nodiscard]] std::vector<Label> labels_within(std::span<const Label> labels, double from, double to);

}  // namespace gambol::detail
