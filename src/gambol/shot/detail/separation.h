#pragma once

// Keeping paths apart by smooth displacements.

#include <span>
#include <vector>

#include "gambol/core/monitor.h"
#include "gambol/shot/detail/meet.h"

namespace gambol::detail {

/// An agent's hips on every frame, in the shot's metres. It stays where it ends.
struct Trail {
  std::vector<Vec2> points;
  std::vector<float> levels;  ///< The floor under each, or empty for one floor.
  /// On these frames it must stay as it is. Without any, all of it must.
  std::vector<int> pinned;
  std::vector<int> on_time;          ///< On these it may move sideways only.
  std::array<bool, 2> faced_ends{};  ///< Whether its heading is given at its start and its end.

  [[nodiscard]] const Vec2& at(int frame) const { return points[std::min<std::size_t>(frame, points.size() - 1)]; }
};

/// Two trails at their nearest, during a time in which they are too near. `b` is -1 for an obstacle.
struct Brush {
  int a = 0;
  int b = 0;
  int frame = 0;
  float distance = 0;
};

struct Spacing {
  float radius = 0;  ///< Between trails.
  float margin = 0;  ///< Added to that and to the obstacles' clearance.
  double fps = 30;
  const Obstacles* obstacles = nullptr;
  std::span<const Meeting> meetings;  ///< Round these, two trails may be as near as they like.
};

/// In order of `a`, `b` and frame.
[[nodiscard]] std::vector<Brush> find_brushes(std::span<const Trail> trails, const Spacing& spacing);

/// How a trail was moved on each frame. Both are empty for one that was left alone.
struct Displacement {
  std::vector<Vec2> moves;
  std::vector<float> ahead;  ///< The part of each move that is along the trail.
};

/// Moves trails sideways and along themselves until none brush, or no more can be done without strain. A trail that
/// brushes no other, directly or in turn, is not moved. `effort` scales the strain that is allowed.
[[nodiscard]] std::vector<Displacement> separate(std::vector<Trail> trails, const Spacing& spacing, float effort,
                                                 const Monitor& monitor);

/// A trail without the sway of its steps.
[[nodiscard]] std::vector<Vec2> steadied(const std::vector<Vec2>& points, double fps);

}  // namespace gambol::detail
