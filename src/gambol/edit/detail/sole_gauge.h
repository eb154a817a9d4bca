#pragma once

#include "gambol/edit/footholds.h"

namespace gambol::detail {

// Metres from the ankle to the back of the heel, and from the toe joint to the tip, on a figure of size 1.
inline constexpr float kHeelLength = 0.055f;
inline constexpr float kToeLength = 0.07f;

struct Sole {
  Vec3 ankle, toe;

  [[nodiscard]] Sole moved(const Vec3& by) const { return {ankle + by, toe + by}; }
};

/// Measures the room under a foot in the air. Ground higher than `top` is overhead, and doesn't count.
class SoleGauge {
 public:
  SoleGauge(const FloorBelow& floor, const SoleHeights& soles, float size)
      : floor_(floor), soles_(soles), size_(size) {}

  /// Negative where the foot is in the ground. `ahead` is the way that the body faces.
  [[nodiscard]] float gap(const Sole& sole, const Vec2& ahead, float top) const;
  /// The least gap on the straight way between two frames, on which a nosing or a rail may lie.
  [[nodiscard]] float gap_between(const Sole& from, const Sole& to, const Vec2& ahead, float top) const;

 private:
  const FloorBelow& floor_;
  SoleHeights soles_;
  float size_;
};

}  // namespace gambol::detail
