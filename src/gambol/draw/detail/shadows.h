#pragma once

#include <span>
#include <vector>

#include "gambol/draw/detail/model.h"

namespace gambol::detail {

/// The highest of some surfaces along a direction, on a grid square to it.
class DepthMap {
 public:
  /// Covers `region` with cells no smaller than `cell`.
  DepthMap(std::span<const Surface* const> surfaces, const Vec3& direction, const Box& region, float cell);

  [[nodiscard]] float cell() const { return cell_; }
  /// Replaces each height by `value(height)`, and softens the result over `radius` cells.
  template <class Value>
  void soften(const Value& value, int radius) {
    for (float& height : cells_) height = value(height);
    blur(radius);
  }
  /// The softened value over a point; 0 outside the map.
  [[nodiscard]] float value_at(const Vec3& point) const;
  /// How much of the point's neighbourhood has something more than `bias` above it, from 0 to 1.
  [[nodiscard]] float cover_at(const Vec3& point, float bias) const;

 private:
  [[nodiscard]] Vec3 to_grid(const Vec3& point) const { return axes_ * point - corner_; }
  void blur(int radius);

  Mat3 axes_;
  Vec3 corner_ = Vec3::Zero();
  float cell_;
  int width_ = 0;
  int height_ = 0;
  std::vector<float> cells_;
};

}  // namespace gambol::detail
