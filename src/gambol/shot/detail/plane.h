#pragma once

// Geometry on the ground plane.

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "gambol/core/math.h"

namespace gambol::detail {

inline float cross(const Vec2& a, const Vec2& b) { return a.x() * b.y() - a.y() * b.x(); }
/// A quarter turn to a traveller's left.
inline Vec2 left_of(const Vec2& ahead) { return {ahead.y(), -ahead.x()}; }

/// Whether the lines from a to b and from c to d cross, and don't just touch.
inline bool lines_cross(const Vec2& a, const Vec2& b, const Vec2& c, const Vec2& d) {
  return cross(b - a, c - a) * cross(b - a, d - a) < 0 && cross(d - c, a - c) * cross(d - c, b - c) < 0;
}

inline Vec2 nearest_on_line(const Vec2& from, const Vec2& to, const Vec2& point) {
  const Vec2 way = to - from;
  return from + way * std::clamp((point - from).dot(way) / std::max(way.squaredNorm(), 1e-12f), 0.0f, 1.0f);
}

/// Numbers filed under the squares of an endless grid.
class Buckets {
 public:
  explicit Buckets(float side) : side_(side) {}

  [[nodiscard]] float side() const { return side_; }
  [[nodiscard]] bool empty() const { return buckets_.empty(); }

  void add(const Vec2& place, int number) { buckets_[key(cell(place.x()), cell(place.y()))].push_back(number); }

  /// Calls `visit` with every number filed within `reach` of `place`, and with some a little further off.
  void near(const Vec2& place, float reach, auto visit) const {
    for (int x = cell(place.x() - reach); x <= cell(place.x() + reach); ++x)
      for (int z = cell(place.y() - reach); z <= cell(place.y() + reach); ++z)
        if (const auto bucket = buckets_.find(key(x, z)); bucket != buckets_.end())
          for (const int number : bucket->second) visit(number);
  }

  static std::uint64_t key(int x, int z) {
    return std::uint64_t{static_cast<std::uint32_t>(x)} << 32 | static_cast<std::uint32_t>(z);
  }

 private:
  [[nodiscard]] int cell(float metres) const { return static_cast<int>(std::floor(metres / side_)); }

  float side_;
  std::unordered_map<std::uint64_t, std::vector<int>> buckets_;
};

}  // namespace gambol::detail
