#pragma once

#include "gambol/shot/detail/brushes.h"

namespace gambol::detail {

/// How a trail was moved on each frame. Both are empty for one that was left alone.
struct Displacement {
  std::vector<Vec2> moves;
  std::vector<float> ahead;  ///< The part of each move that is along the trail.
};

/// A trail without the sway of its steps.
[[nodiscard]] std::vector<Vec2> steadied(const std::vector<Vec2>& points, double fps);

/// A trail that can be displaced smoothly, and not at all at its pins.
class Band {
 public:
  /// The two ways to give.
  static constexpr int kAside = 0;
  static constexpr int kAhead = 1;

  /// `effort` scales the strain that is allowed. The trail must outlive this, and is moved by it.
  Band(Trail& trail, double fps, float effort);

  /// 0 for a trail that can't move.
  [[nodiscard]] int frames() const { return static_cast<int>(along_.size()); }
  /// Metres from its start, as it first lay.
  [[nodiscard]] float along(int frame) const { return along_[frame]; }
  [[nodiscard]] Vec2 axis(int way, int frame) const {
    return way == kAside ? Vec2(ahead_[frame].y(), -ahead_[frame].x()) : ahead_[frame];
  }
  /// 0 at a pin and 1 far from any.
  [[nodiscard]] float mobility(int way, int frame) const { return mobility_[way][frame]; }
  [[nodiscard]] float offset(int way, int frame) const { return offsets_[way][frame]; }
  /// Its speed over a walk's, and at least 1. A runner needs that much longer to swerve.
  [[nodiscard]] float pace(int frame) const { return paces_[frame]; }
  /// The most that an offset may change for each metre along.
  [[nodiscard]] float steepest(int way) const { return effort_ * (way == kAside ? 0.6f : 0.24f); }
  /// The frames within `metres` of one, along the trail, and one past the last.
  [[nodiscard]] std::pair<int, int> within(int frame, float metres) const;

  /// The shape of a displacement round `middle` that fades over `reach` metres.
  [[nodiscard]] float bump(int way, int middle, float reach, int frame) const {
    const float apart = std::min(std::abs(along_[frame] - along_[middle]) / reach, 1.0f);
    return mobility_[way][frame] * square(square(1 - apart)) * (4 * apart + 1);  // Wendland's function.
  }

  void move(int way, int frame, float metres);
  /// Adds `size` times a bump, or as much of it as is not too steep. Returns the share that was added.
  float push(int way, int middle, float reach, float size);

  [[nodiscard]] Displacement displacement() const;

 private:
  [[nodiscard]] std::vector<float> mobility_between(const std::vector<int>& pins, float reach) const;

  Trail& trail_;
  float effort_;
  std::vector<float> along_, paces_;
  std::vector<Vec2> ahead_;
  std::array<std::vector<float>, 2> mobility_, offsets_;
  bool moved_ = false;
};

}  // namespace gambol::detail
