#pragma once

#include "gambol/shot/detail/plane.h"
#include "gambol/shot/detail/set.h"

namespace gambol::detail {

/// What paths go round, seen from above.
class Obstacles {
 public:
  struct Nearest {
    float distance = 0;        ///< 0 inside, and never over reach().
    Vec2 away = Vec2::Zero();  ///< Of unit length; zero inside and out of reach.
  };

  explicit Obstacles(float clearance) : clearance_(clearance) {}

  void add(const Obstacle& shape);
  /// What stands in the lowest 2 m of each mesh, so that agents pass under arches and trees.
  void add(const Character& still);

  /// The least distance for hips.
  [[nodiscard]] float clearance() const { return clearance_; }
  [[nodiscard]] float reach() const { return clearance_ + 1; }
  [[nodiscard]] const Eigen::AlignedBox2f& bounds() const { return bounds_; }
  [[nodiscard]] Nearest nearest(const Vec2& place) const;
  /// Whether a straight line keeps `distance` from everything.
  [[nodiscard]] bool is_clear(const Vec2& from, const Vec2& to, float distance) const;

 private:
  /// A triangle, which may have shrunk to a line or a point, and all within `radius` of it.
  struct Shape {
    std::array<Vec2, 3> corners;
    float radius = 0;

    [[nodiscard]] Nearest nearest(const Vec2& place) const;
  };

  void add(const Corners& corners, float radius);
  void file(int shape, const Eigen::AlignedBox2i& cells, Buckets& buckets);

  float clearance_;
  std::vector<Shape> shapes_;
  /// Each bucket has the shapes within reach of it. Those that are wider than a coarse one are filed there.
  Buckets fine_{1}, coarse_{256};
  Eigen::AlignedBox2f bounds_;
};

}  // namespace gambol::detail
