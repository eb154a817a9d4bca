#pragma once

#include <vector>

#include "gambol/rig/figure.h"

namespace gambol {

/// A joint that moves, between `frame` - 1 and `frame`, in a way that the steps on both sides disown.
/// An impact is none: it changes a velocity for good, where a pop changes it and changes it back.
struct Pop {
  int frame = 0;
  int joint = 0;
  float metres = 0;     ///< How far it jumps, beyond what its speed explains.
  float degrees = 0;    ///< How far it twists, likewise.
  bool glitch = false;  ///< Too large for motion: the capture is broken here.
};

/// The worst pop of each frame that has one, among `joints`. Thresholds suit 30 frames a second and a figure of `size`.
[[nodiscard]] std::vector<Pop> find_pops(const Skeleton& skeleton, const Frames& frames, std::span<const int> joints,
                                         float size);

/// When a clip's performance starts: after any calibration pose, be that a few added frames or a held T-pose.
[[nodiscard]] double performance_start(const Figure& figure, const Clip& clip);

}  // namespace gambol
