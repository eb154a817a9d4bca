#pragma once

#include <array>
#include <span>
#include <vector>

#include "gambol/core/math.h"

namespace gambol::mixing {

/// Shares a position out among points on a line or a plane. Inside them the weighted mean of the points is the
/// position itself, so a blend by velocity moves at that velocity; outside it is the nearest place on their edge.
class BlendWeights {
 public:
  static constexpr std::size_t kMostPoints = 128;

  /// The points must be finite and apart.
  explicit BlendWeights(std::vector<Vec2> points);

  /// Writes a weight per point. At most three are not 0, and they sum to 1.
  void at(const Vec2& position, std::span<float> weights) const;

 private:
  std::vector<Vec2> points_;
  std::vector<std::array<int, 2>> edges_;
  std::vector<std::array<int, 3>> triangles_;
};

}  // namespace gambol::mixing
