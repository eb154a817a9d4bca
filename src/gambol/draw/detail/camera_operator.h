#pragma once

#include <vector>

#include "gambol/draw/detail/stage.h"
#include "gambol/draw/preview.h"

namespace gambol::detail {

/// Watches the subject over a stretch of time, and then aims cameras at it.
class CameraOperator {
 public:
  CameraOperator(const Stage& stage, double from, double to, View view);

  /// Evenly spaced, from the stretch's start to its end.
  [[nodiscard]] const std::vector<Stage::Moment>& moments() const { return moments_; }
  /// The widest that any figure roams over the ground.
  [[nodiscard]] float roaming() const { return roaming_; }

  /// A still camera that sees the whole stretch.
  [[nodiscard]] Camera overview(int width, int height, float margin) const;
  /// A camera that sees the subject throughout if `drift` is added to its eye.
  [[nodiscard]] Camera close_up(int width, int height, float margin) const;
  /// A smooth track that keeps up with the subject.
  [[nodiscard]] Vec3 drift(double time) const;

 private:
  [[nodiscard]] std::vector<Vec3> outline(bool drifting) const;
  [[nodiscard]] Angle angle(float heading) const;

  const Stage& stage_;
  View view_;
  std::vector<Stage::Moment> moments_;
  std::vector<Vec3> track_;
  float roaming_ = 0;
  Vec2 facing_ = Vec2::Zero();
};

}  // namespace gambol::detail
