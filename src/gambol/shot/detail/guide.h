#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gambol/core/math.h"

namespace gambol::detail {

/// A smooth line through an agent's places. The search steers by it and the deformer is drawn to it weakly; the
/// motion need not lie on it.
class Guide {
 public:
  struct Knot {
    Vec2 at;
    std::optional<float> heading;
    float turn_zone = 2;  ///< On a long leg up to this knot, the metres at each end in which the guide bends.
  };

  Guide() = default;
  explicit Guide(std::span<const Knot> knots);

  /// How far along each knot is.
  [[nodiscard]] const std::vector<float>& knot_distances() const { return knot_distances_; }
  /// Beyond its ends the guide runs straight on.
  [[nodiscard]] Vec2 position(float along) const;
  /// Not wrapped.
  [[nodiscard]] float heading(float along) const;

 private:
  void add_span(const Vec2& to, float from_heading, float to_heading);
  void add_leg(const Knot& to, float from_heading, float to_heading);
  [[nodiscard]] std::pair<std::size_t, float> locate(float along) const;

  std::vector<Vec2> points_;
  std::vector<float> distances_, headings_, knot_distances_;
};

/// Places nearer than this are one place to a guide: the figure stands there.
inline constexpr float kSamePlace = 0.1f;

}  // namespace gambol::detail
