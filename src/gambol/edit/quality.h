#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gambol/edit/footholds.h"
#include "gambol/edit/glitches.h"

namespace gambol {

/// How well feet keep to the ground. The supporting point is the slowest one within 2.5 cm of its own lowest height,
/// so the figures do not depend on how contacts are found. Heights are measured from the ground.
struct Footing {
  float pace = 0;     ///< The hips' mean ground speed, in metres per second.
  float slip = 0;     ///< The supporting point's mean speed, in metres per second.
  float planted = 0;  ///< Its median speed, which leaves out touch-down and take-off.
  float support = 0;  ///< The share of frames that have such a point.
  float lowest = 0;   ///< The lowest that any foot point gets, in metres.
  int worst_slip_frame = 0;
  int lowest_frame = 0;
  /// On a ground that was given: by how much the highest planted foot is further from it than is usual, in metres.
  /// Infinite for a foot with nothing under it.
  float hover = 0;
  int hover_frame = 0;
  /// The feet climb and no ground was given, so each plant was taken for its own floor, and `lowest` means nothing.
  bool floor_guessed = false;
};

/// Without `floor`, the ground is at y = 0 unless the feet show otherwise.
[[nodiscard]] Footing measure_footing(const FootPaths& feet, const FloorBelow& floor = {});

/// The acceleration of each of `landmark_joints` on each frame but the ends, in metres per second squared.
[[nodiscard]] std::vector<std::vector<float>> landmark_accelerations(const Figure& figure, const Frames& frames);

/// What `check` finds of one figure, or of all joints where a file has no figure.
struct MotionReport {
  std::string name;
  std::optional<Footing> footing;
  std::vector<Pop> pops;            ///< Their frames are 30 to the second from the clip's start.
  std::vector<std::string> faults;  ///< A sentence for each thing that an animator would mend.
};

[[nodiscard]] std::vector<MotionReport> check_clip(const Skeleton& skeleton, const Clip& clip,
                                                   const FloorBelow& floor = {});

}  // namespace gambol
