#include "gambol/correct/detail/heat_view.h"

#include "gambol/correct/detail/geometry.h"
#include "gambol/correct/detail/smooth_normals.h"
#include "gambol/correct/heat_map.h"
#include "gambol/draw/detail/raster.h"

namespace gambol::detail {
namespace {

constexpr int kSamples = 2;  ///< Along each side of a pixel.

Mat3 axes_from(float heading, float elevation) {
  const Quat turn = heading_rotation(heading) * rotation_about(Vec3::UnitX(), -elevation);
  return Vec3(1, -1, -1).asDiagonal() * turn.conjugate().toRotationMatrix();
}

/// The share of each corner in a point of a triangle.
Vec3 corner_shares(const Vec2& a, const Vec2& b, const Vec2& c, const Vec2& point) {
  const auto area = [&](const Vec2& from, const Vec2& to) {
    return std::abs((from - point).x() * (to - point).y() - (from - point).y() * (to - point).x());
  };
  const Vec3 areas = Vec3(area(b, c), area(c, a), area(a, b)).array() + 1e-12f;
  return areas / areas.sum();
}

}  // namespace

HeatView::HeatView(const Mesh& mesh, std::span<const float> heat) : mesh_(mesh), axes_(axes_from(0, 0)) {
  for (const Triangle& triangle : triangulate(mesh)) {
    const auto [a, b, c] = triangle.corners;
    triangles_.push_back({mesh.corners[a], mesh.corners[b], mesh.corners[c]});
  }
  const auto whole = bounds_of(mesh.positions);
  const float hottest = std::ranges::max(heat);
  Eigen::AlignedBox3f hot;
  for (std::size_t vertex = 0; vertex < heat.size(); ++vertex)
    if (heat[vertex] >= 0.15f * hottest) hot.extend(mesh.positions[vertex]);
  const float whole_radius = std::max(whole.diagonal().norm() / 2, 1e-12f);
  radius_ = std::max(0.75f * hot.diagonal().norm(), 0.3f * whole_radius);
  centre_ = radius_ < whole_radius ? hot.center() : whole.center();
  radius_ = std::min(radius_, whole_radius);

  constexpr int kTrialSide = 64;
  float most = -1;
  Mat3 best = axes_;
  // Level views are easier to read, so a steep one must show much more.
  for (const auto& [elevation, favour] : {std::pair(15.0f, 1.0f), std::pair(50.0f, 0.7f), std::pair(-40.0f, 0.5f)})
    for (int step = 0; step < 12; ++step) {
      axes_ = axes_from(radians(30.0f * static_cast<float>(step)), radians(elevation));
      float seen = 0;
      for (const Hit& hit : trace(project(mesh.positions, kTrialSide), kTrialSide))
        if (hit.triangle >= 0) seen += favour * (1e-3f * hottest + heat[triangles_[hit.triangle][0]]);
      if (seen <= most) continue;
      most = seen;
      best = axes_;
    }
  axes_ = best;
}

std::vector<Vec3> HeatView::project(std::span<const Vec3> shape, int side) const {
  std::vector<Vec3> projected(shape.size());
  for (std::size_t vertex = 0; vertex < shape.size(); ++vertex)
    projected[vertex] = (axes_ * (shape[vertex] - centre_) / radius_ + Vec3::Ones()) * (static_cast<float>(side) / 2);
  return projected;
}

std::vector<HeatView::Hit> HeatView::trace(const std::vector<Vec3>& projected, int side) const {
  std::vector<Hit> hits(static_cast<std::size_t>(side) * side);
  const auto on_grid = [&](std::uint32_t vertex) {
    return GridPoint{projected[vertex].x(), projected[vertex].y(), projected[vertex].z()};
  };
  for (int triangle = 0; triangle < std::ssize(triangles_); ++triangle) {
    const auto [a, b, c] = triangles_[triangle];
    rasterise(on_grid(a), on_grid(b), on_grid(c), side, 0, side, [&](int x, int y, float depth) {
      if (Hit& hit = hits[y * side + x]; depth < hit.depth) hit = {depth, triangle};
    });
  }
  return hits;
}

Picture HeatView::draw(std::span<const Vec3> shape, std::span<const float> heat, int side, Colour background) const {
  const int fine = kSamples * side;
  const std::vector<Vec3> projected = project(shape, fine), normals = SmoothNormals(mesh_).on(shape);
  const std::vector<Hit> hits = trace(projected, fine);
  const Vec3 light = Vec3(-0.4f, -0.5f, -0.77f).normalized();
  const auto sample = [&](int x, int y) -> Vec3 {
    const int triangle = hits[y * fine + x].triangle;
    if (triangle < 0) return Eigen::Vector3i(background.r, background.g, background.b).cast<float>();
    const auto [a, b, c] = triangles_[triangle];
    const Vec3 shares = corner_shares(projected[a].head<2>(), projected[b].head<2>(), projected[c].head<2>(),
                                      Eigen::Vector2i(x, y).cast<float>().array() + 0.5f);
    Vec3 normal = axes_ * (shares[0] * normals[a] + shares[1] * normals[b] + shares[2] * normals[c]).normalized();
    if (normal.z() > 0) normal = -normal;  // Cloth has two sides.
    const Colour colour = heat_colour(heat.empty() ? 0 : shares.dot(Vec3(heat[a], heat[b], heat[c])));
    return (0.4f + 0.6f * std::max(normal.dot(light), 0.0f)) *
           Eigen::Vector3i(colour.r, colour.g, colour.b).cast<float>();
  };
  Picture picture(side, side);
  for (int y = 0; y < side; ++y)
    for (int x = 0; x < side; ++x) {
      Vec3 sum = Vec3::Zero();
      for (int within = 0; within < square(kSamples); ++within)
        sum += sample(kSamples * x + within % kSamples, kSamples * y + within / kSamples);
      const Eigen::Vector3i mean = (sum / square(kSamples)).cast<int>();
      picture.set(
          x, y,
          {static_cast<std::uint8_t>(mean[0]), static_cast<std::uint8_t>(mean[1]), static_cast<std::uint8_t>(mean[2])});
    }
  for (std::size_t vertex = 0; vertex < shape.size() && triangles_.empty(); ++vertex)
    picture.disc(projected[vertex].x() / kSamples, projected[vertex].y() / kSamples, 2,
                 heat_colour(heat.empty() ? 0 : heat[vertex]));
  return picture;
}

}  // namespace gambol::detail
