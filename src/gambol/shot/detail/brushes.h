#pragma once

#include <span>
#include <vector>

#include "gambol/shot/detail/meet.h"

namespace gambol::detail {

inline constexpr float kStorey = 1.5f;  ///< Metres between floors on which agents can't meet.

/// An agent's hips on every frame, in the shot's metres. It stays where it ends.
struct Trail {
  std::vector<Vec2> points;
  std::vector<float> levels;  ///< The floor under each, or empty for one floor.
  /// On these frames it must stay as it is. Without any, all of it must.
  std::vector<int> pinned;
  std::vector<int> on_time;          ///< On these it may move sideways only.
  std::array<bool, 2> faced_ends{};  ///< Whether its heading is given at its start and its end.
  std::uint64_t seed = 0;

  [[nodiscard]] float level(int frame) const {
    return levels.empty() ? 0 : levels[std::min<std::size_t>(frame, levels.size() - 1)];
  }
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
  const Ground* ground = nullptr;     ///< No trail swerves off it, or up or down a step.

  /// Whether two trails are on one floor on a frame, and not meant to be together.
  [[nodiscard]] bool applies(std::span<const Trail> trails, int a, int b, int frame) const;
};

/// In order of `a`, `b` and frame. `changed`, if given, keeps to the brushes of the trails that it marks.
[[nodiscard]] std::vector<Brush> find_brushes(std::span<const Trail> trails, const Spacing& spacing,
                                              const std::vector<bool>& changed = {});

}  // namespace gambol::detail
