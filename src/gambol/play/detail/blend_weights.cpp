#include "gambol/play/detail/blend_weights.h"

#include <fmt/core.h>

#include <limits>

#include "gambol/core/error.h"

namespace gambol::mixing {
namespace {

using Edge = std::array<int, 2>;

/// Twice the signed area.
double area(const Vec2& a, const Vec2& b, const Vec2& c) {
  const Eigen::Vector2d u = b.cast<double>() - a.cast<double>(), v = c.cast<double>() - a.cast<double>();
  return u.x() * v.y() - u.y() * v.x();
}

bool lies_between(const Vec2& a, const Vec2& b, const Vec2& point) {
  return std::abs(area(a, b, point)) <= 1e-6 * (b - a).cast<double>().squaredNorm() && (point - a).dot(point - b) < 0;
}

/// The shortest edges that neither cross nor run through a point. Unlike Delaunay's, they need no rule for points on
/// one circle, which blend spaces are full of.
std::vector<Edge> greedy_edges(const std::vector<Vec2>& points) {
  std::vector<Edge> pairs, edges;
  for (int b = 0; b < std::ssize(points); ++b)
    for (int a = 0; a < b; ++a) pairs.push_back({a, b});
  std::ranges::stable_sort(pairs, {}, [&](const Edge& edge) { return (points[edge[0]] - points[edge[1]]).norm(); });
  for (const Edge& pair : pairs) {
    const Vec2 &a = points[pair[0]], &b = points[pair[1]];
    const auto crosses = [&](const Edge& edge) {
      const Vec2 &c = points[edge[0]], &d = points[edge[1]];
      const bool meets = c == a || c == b || d == a || d == b;
      return !meets && area(a, b, c) * area(a, b, d) < 0 && area(c, d, a) * area(c, d, b) < 0;
    };
    if (std::ranges::none_of(points, [&](const Vec2& point) { return lies_between(a, b, point); }) &&
        std::ranges::none_of(edges, crosses))
      edges.push_back(pair);
  }
  return edges;
}

Eigen::Vector3d barycentric(const std::vector<Vec2>& points, const std::array<int, 3>& corners, const Vec2& point) {
  const Vec2 &a = points[corners[0]], &b = points[corners[1]], &c = points[corners[2]];
  return Eigen::Vector3d(area(point, b, c), area(a, point, c), area(a, b, point)) / area(a, b, c);
}

}  // namespace

BlendWeights::BlendWeights(std::vector<Vec2> points) : points_(std::move(points)) {
  const int count = static_cast<int>(points_.size());
  if (count == 0 || points_.size() > kMostPoints)
    throw Error(fmt::format("a blend space has {} points", count), fmt::format("give it from 1 to {}", kMostPoints));
  for (int point = 0; point < count; ++point)
    if (!(points_[point].cwiseAbs().maxCoeff() < 1e9f) || !points_[point].allFinite() ||
        std::find(points_.begin(), points_.begin() + point, points_[point]) != points_.begin() + point)
      throw Error(fmt::format("point {} of a blend space, at ({:g}, {:g}), is out of range or lies on another", point,
                              points_[point].x(), points_[point].y()),
                  "give each point a finite place of its own");
  edges_ = greedy_edges(points_);
  std::vector<bool> joined(points_.size() * points_.size());
  for (const auto& [a, b] : edges_) joined[a * count + b] = true;
  for (const auto& [a, b] : edges_) {
    for (int c = b + 1; c < count; ++c) {
      if (!joined[a * count + c] || !joined[b * count + c] || area(points_[a], points_[b], points_[c]) == 0) continue;
      const std::array corners{a, b, c};
      const auto inside = [&](const Vec2& point) { return barycentric(points_, corners, point).minCoeff() > 1e-9; };
      if (std::ranges::none_of(points_, inside)) triangles_.push_back(corners);
    }
  }
}

void BlendWeights::at(const Vec2& position, std::span<float> weights) const {
  if (weights.size() != points_.size())
    throw Error(fmt::format("{} weights do not fit {} points", weights.size(), points_.size()), "give one per point");
  std::ranges::fill(weights, 0.0f);
  for (const auto& corners : triangles_) {
    const Eigen::Vector3d shares = barycentric(points_, corners, position);
    if (!(shares.minCoeff() >= 0)) continue;
    for (int corner = 0; corner < 3; ++corner) weights[corners[corner]] = static_cast<float>(shares[corner]);
    return;
  }
  Edge nearest{0, 0};
  double least = std::numeric_limits<double>::infinity(), fraction = 0;
  for (const Edge& edge : edges_) {
    const Eigen::Vector2d from = points_[edge[0]].cast<double>(), along = points_[edge[1]].cast<double>() - from;
    const Eigen::Vector2d away = position.cast<double>() - from;
    const double place = std::clamp(away.dot(along) / along.squaredNorm(), 0.0, 1.0);
    if (const double distance = (away - place * along).squaredNorm(); distance < least) {
      least = distance;
      nearest = edge;
      fraction = place;
    }
  }
  weights[nearest[1]] = static_cast<float>(fraction);
  weights[nearest[0]] = static_cast<float>(1 - fraction);
}

}  // namespace gambol::mixing
