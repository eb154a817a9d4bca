#pragma once

#include "gambol/edit/detail/signal.h"
#include "gambol/edit/detail/sole_gauge.h"

namespace gambol::detail {

/// Uneven ground as one foot meets it, frame by frame.
class FootGround {
 public:
  FootGround(const FootPaths& feet, const SoleHeights& soles, const FloorBelow& floor,
             std::span<const Foothold> footholds, int side);

  /// Null while the foot is not on the ground.
  [[nodiscard]] const Foothold* foothold(int frame) const { return held_[frame]; }

  /// The turn that lays the foot on its slopes, as FootCorrection::Foot::tilt.
  [[nodiscard]] std::vector<Vec2> tilts() const;
  /// The pitch, toes down, that makes a tilted foot lie flat although it was captured on a slope of its own.
  [[nodiscard]] std::vector<float> pitches(std::span<const Sole> soles, const std::vector<bool>& toes_down) const;
  /// Moves that hold a foot back until it is over a riser, and take it past a nosing before it comes down.
  [[nodiscard]] std::vector<Vec3> detours(std::span<const Sole> soles, std::span<const Vec2> ahead) const;
  /// The room under the foot on each frame.
  [[nodiscard]] std::vector<float> gaps(std::span<const Sole> soles, std::span<const Vec2> ahead) const;

 private:
  /// Of the ankle and of the toe.
  [[nodiscard]] Vec2 planted_gaps(int frame, const Sole& sole) const;
  [[nodiscard]] float top(const Run& swing, const Sole& sole) const;

  const FloorBelow& floor_;
  SoleHeights heights_;
  SoleGauge gauge_;
  int count_;
  float fps_, size_;
  std::vector<const Foothold*> held_;
  std::vector<Run> swings_;
};

}  // namespace gambol::detail
