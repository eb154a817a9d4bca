#pragma once

// Dynamic time warping (Mueller, "Information Retrieval for Music and Motion", chapter 4), from coarse to fine so that
// time and memory are linear.

#include <vector>

#include "gambol/core/math.h"
#include "gambol/core/monitor.h"

namespace gambol::detail {

/// A column for each frame. Frames are compared by the sum of their entries' differences.
using Signal = Eigen::MatrixXf;

enum class Warp {
  /// Each later frame shows any earlier frame that is not before the last one shown: parts may be cut or trimmed.
  Edit,
  /// Both are played from end to end, and every frame of either is matched.
  Whole,
};

struct FramePair {
  int before = 0;
  int after = 0;
};

/// The cheapest match, in order. Warp::Edit gives one pair for each frame of `after`.
[[nodiscard]] std::vector<FramePair> warp(const Signal& before, const Signal& after, Warp kind,
                                          const Monitor& monitor = {});

}  // namespace gambol::detail
