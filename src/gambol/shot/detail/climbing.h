#pragma once

#include "gambol/graph/detail/candidates.h"

namespace gambol::detail {

// The two ways of a climb, as indices.
inline constexpr int kUp = 0;
inline constexpr int kDown = 1;

/// What a search on uneven ground reads of one library frame, beside its Node.
struct Stride {
  float rise = 0;
  /// For each planted foot: how far the middle of it will rest ahead of the root, and above the frame's own floor.
  std::array<float, 2> ahead{}, level{};
  std::uint8_t feet = 0;  ///< A bit for each that is planted.
  Slope slope = Slope::Standing;

  [[nodiscard]] bool uneven() const { return slope >= Slope::Up; }
  [[nodiscard]] bool climbs() const { return slope == Slope::Up || slope == Slope::Down; }
};

/// An action that leaves the ground and comes down further on.
struct Jump {
  int peak = 0;
  int label = 0;
  float take_off = 0, landing = 0;  ///< The middles of those feet, ahead of the root at the peak.
  float rise = 0;
  float clearance = 0;  ///< The most that the lower foot gets above the take-off.
};

/// What a library can do about heights.
struct Climbing {
  Climbing() = default;
  explicit Climbing(const MotionGraph& graph);

  std::vector<Stride> strides;
  std::vector<Jump> jumps;
  std::array<float, 2> stair_seconds{};  ///< By way: what a step takes. 0 where no clip takes stairs.
  std::array<float, 2> stair_rises{};    ///< By way: the height of such a step.
  float half_foot = 0;                   ///< Half way from an ankle to its toe.
  float size = 1;
};

}  // namespace gambol::detail
