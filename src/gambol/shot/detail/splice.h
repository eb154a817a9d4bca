#pragma once

// From a schedule to one seamless motion, before it is bent through its constraints.

#include "gambol/play/detail/splicer.h"
#include "gambol/shot/agent_take.h"

namespace gambol::detail {

/// The library frame behind each frame of a schedule.
[[nodiscard]] std::vector<int> frames_of(std::span<const Segment> schedule);

/// Frames to each side over which the cut into a segment is blended.
[[nodiscard]] int fade_into(const Segment& segment);

[[nodiscard]] Splicer splicer_for(const Library& library, std::span<const Segment> schedule);

/// The schedule's poses, with no root motion and its cuts blended.
[[nodiscard]] Frames blend_poses(const Library& library, std::span<const Segment> schedule);

struct Spliced {
  Frames poses;
  RootPath path;
  std::vector<Planted> contacts;
  std::vector<float> stiffness;  ///< Against bending and stretching.
};

[[nodiscard]] Spliced splice(const Library& library, std::span<const Segment> schedule);

/// How stiff a path is on a frame: a figure neither steers in the air nor turns without stepping.
[[nodiscard]] float path_stiffness(Planted planted, float speed, bool in_action);

/// The poses at the fractional frames in `clock`, as frames at `fps`.
[[nodiscard]] Frames poses_at(Frames poses, std::span<const float> clock, double fps);
[[nodiscard]] Spliced spliced_at(Spliced spliced, std::span<const float> clock, double fps);

}  // namespace gambol::detail
