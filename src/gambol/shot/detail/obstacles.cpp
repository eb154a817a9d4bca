#include "gambol/shot/detail/obstacles.h"

namespace gambol::detail {

Obstacles::Nearest Obstacles::Shape::nearest(const Vec2& place) const {
  Vec2 away = place - corners[0];
  int sides_left = 0, sides_right = 0;
  for (int side = 0; side < 3; ++side) {
    const Vec2 &from = corners[side], &to = corners[(side + 1) % 3];
    if (const Vec2 own = place - nearest_on_line(from, to, place); own.squaredNorm() < away.squaredNorm()) away = own;
    const float turn = cross(to - from, place - from);
    sides_left += turn > 1e-6f ? 1 : 0;
    sides_right += turn < -1e-6f ? 1 : 0;
  }
  if (sides_left == 3 || sides_right == 3 || away.norm() <= radius) return {};
  return {away.norm() - radius, away.normalized()};
}

void Obstacles::add(const Obstacle& shape) {
  const std::vector<Vec3>& points = shape.points;
  if (shape.closed)
    for (const Corners& triangle : fill_polygon(points)) add(triangle, shape.radius);
  for (std::size_t point = 0; point < points.size() && !shape.closed; ++point)
    add({points[point], points[point], points[std::min(point + 1, points.size() - 1)]}, shape.radius);
}

void Obstacles::add(const Character& still) {
  constexpr float kHeadroom = 2;
  const auto lowest = [](const Corners& corners) { return std::min({corners[0].y(), corners[1].y(), corners[2].y()}); };
  for (const Part& part : still.parts) {
    const std::vector<Corners> triangles = triangles_of(still.meshes[part.mesh]);
    float base = INFINITY;
    for (const Corners& triangle : triangles) base = std::min(base, lowest(triangle));
    for (const Corners& triangle : triangles)
      if (lowest(triangle) < base + kHeadroom) add(triangle, 0);
  }
}

void Obstacles::add(const Corners& corners, float radius) {
  Shape& shape =
      shapes_.emplace_back(Shape{{on_ground(corners[0]), on_ground(corners[1]), on_ground(corners[2])}, radius});
  Eigen::AlignedBox2f box;
  for (const Vec2& corner : shape.corners)
    box.extend(Vec2(corner.array() - radius)).extend(Vec2(corner.array() + radius));
  bounds_.extend(box);
  Buckets& buckets = box.sizes().maxCoeff() > coarse_.side() ? coarse_ : fine_;
  const auto cell = [&](const Vec2& corner, float margin) -> Eigen::Vector2i {
    constexpr float kBeyondAnyPath = 5e4f;  // Metres. A mesh may reach much further.
    return ((corner.array() + margin).max(-kBeyondAnyPath).min(kBeyondAnyPath) / buckets.side()).floor().cast<int>();
  };
  file(static_cast<int>(shapes_.size()) - 1, {cell(box.min(), -reach()), cell(box.max(), reach())}, buckets);
}

/// Halves the cells until they are single, so that a long wall costs its length and not its box.
void Obstacles::file(int shape, const Eigen::AlignedBox2i& cells, Buckets& buckets) {
  const Vec2 size = (cells.sizes().array() + 1).cast<float>() * buckets.side();
  const Vec2 middle = cells.min().cast<float>() * buckets.side() + size / 2;
  if (shapes_[shape].nearest(middle).distance > reach() + size.norm() / 2) return;
  if (cells.sizes().isZero()) return buckets.add(middle, shape);
  const int axis = size.x() >= size.y() ? 0 : 1;
  Eigen::AlignedBox2i low = cells, high = cells;
  low.max()[axis] = cells.min()[axis] + cells.sizes()[axis] / 2;
  high.min()[axis] = low.max()[axis] + 1;
  file(shape, low, buckets);
  file(shape, high, buckets);
}

Obstacles::Nearest Obstacles::nearest(const Vec2& place) const {
  Nearest found{reach()};
  const auto look_at = [&](int shape) {
    if (const Nearest own = shapes_[shape].nearest(place); own.distance < found.distance) found = own;
  };
  fine_.near(place, 0, look_at);
  if (!coarse_.empty()) coarse_.near(place, 0, look_at);
  return found;
}

bool Obstacles::is_clear(const Vec2& from, const Vec2& to, float distance) const {
  constexpr float kShortestStep = 0.05f;
  const float length = (to - from).norm();
  const Vec2 way = (to - from).normalized();
  float along = 0;
  while (along < length) {
    const float spare = nearest(from + along * way).distance - distance;
    if (spare < 0) return false;
    along += std::max(spare, kShortestStep);
  }
  return true;
}

}  // namespace gambol::detail
