#pragma once

#include <optional>

#include "gambol/rig/clip.h"

namespace gambol {

struct LoopOptions {
  std::optional<double> from;  ///< The cycle is looked for between these times; by default, in the whole clip.
  std::optional<double> to;
  double shortest = 0.3;  ///< Seconds.
  double longest = 10;
  bool whole = false;     ///< Close everything from `from` to `to`, and look for nothing.
  bool in_place = false;  ///< Take out the travel, leaving the sway. A figure then faces +Z over the origin.
  int repeats = 1;        ///< How many cycles the result has.
};

struct Loop {
  /// From time 0. Its last frame is its first again, moved on by the root motion.
  Clip clip;
  double from = 0;  ///< Where the cycle was, on the source's time line.
  double to = 0;
  Vec3 travel = Vec3::Zero();  ///< The root motion of one cycle, whether it was kept or taken out.
  float turn = 0;              ///< Likewise. A slight turn is straightened, and counts as none.
  float mismatch = 0;          ///< How far joints were from closing, in metres: the root of the mean square.
};

/// Finds the stretch of a clip whose ends agree best in pose and speed, for the amount that happens between them, and
/// spreads what is left of their difference over it. Any skeleton will do; a two-legged figure's feet stay planted.
[[nodiscard]] Loop make_loop(const Skeleton& skeleton, const Clip& clip, const LoopOptions& options = {});

}  // namespace gambol
