#include "gambol/correct/detail/local_offsets.h"

#include "gambol/correct/detail/geometry.h"

namespace gambol::detail {
namespace {

/// The smoothing distance, in radii of the sculpt.
constexpr float kSmoothing = 1.5f;
/// How far past the sculpt the surface is smoothed, in smoothing distances.
constexpr float kMargin = 0.25f;
constexpr float kTiny = 1e-30f;

/// The spread of the points that carry most of the sculpt.
float sculpt_radius(std::span<const int> moved, std::span<const Vec3> offsets, std::span<const Vec3> rest) {
  float longest = 0;
  for (const Vec3& offset : offsets) longest = std::max(longest, offset.norm());
  std::vector<int> body;
  for (std::size_t place = 0; place < moved.size(); ++place)
    if (offsets[place].norm() >= 0.1f * longest) body.push_back(moved[place]);
  return radius_of(body, rest);
}

}  // namespace

LocalOffsets::LocalOffsets(const WeldedMesh& mesh, std::span<const Vec3> rest, std::span<const Vec3> reference,
                           std::span<const int> moved, std::span<const Vec3> offsets)
    : distance_(kSmoothing * sculpt_radius(moved, offsets, rest)),
      domain_(mesh.around(moved, rest, kMargin * distance_, 2)),
      smoother_(mesh, domain_, rest, distance_) {
  const std::span<const Vec4> smoothed = smoother_(reference);
  const auto slot_of = [&](int point) { return smoother_.slot_of(place_in(domain_, point)); };
  std::vector<int> ring;
  points_.reserve(moved.size());
  for (std::size_t place = 0; place < moved.size(); ++place) {
    ring.resize(mesh.neighbours(moved[place]).size());
    std::ranges::transform(mesh.neighbours(moved[place]), ring.begin(), slot_of);
    Point point{slot_of(moved[place]), 0, 0, offsets[place].norm(), offsets[place]};
    add_frames(ring, smoothed, point);
    point.end = static_cast<int>(edges_.size());
    points_.push_back(point);
  }
  choose_anchors(mesh, rest, reference);
}

void LocalOffsets::add_frames(std::span<const int> ring, std::span<const Vec4> smoothed, Point& point) {
  const auto way_to = [&](int slot) -> Vec3 { return (smoothed[slot] - smoothed[point.slot]).head<3>(); };
  float longest = kTiny;
  for (const int slot : ring) longest = std::max(longest, way_to(slot).norm());
  const auto per_length = [&](int slot) { return 1 / std::max(way_to(slot).norm(), 0.01f * longest); };
  Mat3 scatter = Mat3::Zero();
  for (const int slot : ring)
    scatter += (way_to(slot) * per_length(slot)) * (way_to(slot) * per_length(slot)).transpose();
  const auto plane = widest_plane(scatter);
  if (!(plane.row(1).dot(scatter * plane.row(1).transpose()) > 0.01f)) return;
  const Vec3 normal = plane.row(0).cross(plane.row(1));
  point.outwards = point.plain.dot(normal);
  const std::size_t first = edges_.size();
  float framed = 0;
  for (const int slot : ring) {
    const Vec3 way = way_to(slot) * per_length(slot), flat = way - way.dot(normal) * normal;
    // An edge that is all but gone, or stands upright, has no steady direction.
    const float trust = flat.norm() > 0.3f ? 1 : 0;
    const Vec3 along = trust * flat.normalized();
    edges_.push_back(
        {slot, plane * way * per_length(slot), point.plain.dot(along), point.plain.dot(normal.cross(along))});
    framed += trust;
  }
  if (framed == 0) return edges_.resize(first);
  for (Edge& edge : std::span(edges_).subspan(first)) {
    edge.along /= framed;
    edge.sideways /= framed;
  }
}

void LocalOffsets::choose_anchors(const WeldedMesh& mesh, std::span<const Vec3> rest, std::span<const Vec3> reference) {
  constexpr std::size_t kAnchors = 64;
  const auto spread_out = [&](std::span<const int> points) {
    anchors_.clear();
    Vec3 sum = Vec3::Zero();
    for (std::size_t place = 0; place < points.size(); place += 1 + points.size() / kAnchors)
      sum += anchors_.emplace_back(points[place], reference[points[place]] - reference[points[0]]).second;
    Mat3 scatter = Mat3::Zero();
    for (auto& [point, offset] : anchors_) {
      offset -= sum / static_cast<float>(anchors_.size());
      scatter += offset * offset.transpose();
    }
    const Vec3 narrower = widest_plane(scatter).row(1);
    return narrower.dot(scatter * narrower) > 1e-3f * scatter.trace();
  };
  if (spread_out(domain_)) return;
  // A point or a straight wire shows no turn, so the mesh round it must.
  std::vector<int> near = mesh.points();
  const auto last = near.begin() + std::min<std::ptrdiff_t>(kAnchors, std::ssize(near));
  std::ranges::partial_sort(near, last, {}, [&](int point) { return (rest[point] - rest[domain_[0]]).norm(); });
  if (!spread_out(std::span(near.begin(), last))) spread_out(mesh.points());
}

Mat3 LocalOffsets::turn_to(std::span<const Vec3> shape) const {
  Mat3 covariance = Mat3::Zero();
  for (const auto& [point, offset] : anchors_)
    covariance += (shape[point] - shape[anchors_[0].first]) * offset.transpose();
  return best_rotation(covariance);
}

void LocalOffsets::carry_to(std::span<const Vec3> shape, float weight, std::span<Vec3> offsets) {
  const Vec4* const smoothed = smoother_(shape).data();
  std::optional<Mat3> turn;
  const Edge* first = edges_.data();
  for (std::size_t place = 0; place < points_.size(); ++place) {
    const Point& point = points_[place];
    const std::span ring(std::exchange(first, edges_.data() + point.end), edges_.data() + point.end);
    const Vec4 centre = smoothed[point.slot];
    Vec4 tangent = Vec4::Zero(), cotangent = Vec4::Zero();
    for (const Edge& edge : ring) {
      const Vec4 way = smoothed[edge.slot] - centre;
      tangent += edge.in_plane.x() * way;
      cotangent += edge.in_plane.y() * way;
    }
    Vec4 normal = tangent.cross3(cotangent);
    const float area = normal.squaredNorm();
    if (!(area > 1e-12f)) {
      if (!turn) turn = turn_to(shape);
      offsets[place] = weight * (*turn * point.plain);
      continue;
    }
    normal *= 1 / std::sqrt(area);
    Vec4 along = Vec4::Zero(), sideways = Vec4::Zero();
    for (const Edge& edge : ring) {
      // The edge, laid into the tangent plane and turned a quarter round the normal.
      const Vec4 across = normal.cross3(Vec4(smoothed[edge.slot] - centre));
      const float per_length = 1 / std::sqrt(across.squaredNorm() + kTiny);
      along += edge.along * per_length * across;
      sideways += edge.sideways * per_length * across;
    }
    const Vec4 mean = along.cross3(normal) + sideways + point.outwards * normal;
    offsets[place] = (mean * (weight * point.length / std::sqrt(mean.squaredNorm() + kTiny))).head<3>();
  }
}

}  // namespace gambol::detail
