#include "gambol/draw/detail/shadows.h"

#include "gambol/draw/detail/raster.h"

namespace gambol::detail {
namespace {

constexpr float kMostCells = 2048;  // On a side.
constexpr int kBorder = 16;         // Room for softened edges.

}  // namespace

DepthMap::DepthMap(std::span<const Surface* const> surfaces, const Vec3& direction, const Box& region, float cell)
    : cell_(cell) {
  const Vec3 across = direction.unitOrthogonal();
  axes_ << across.transpose(), direction.cross(across).transpose(), direction.transpose();
  if (region.isEmpty()) return;
  Box box;
  for (int corner = 0; corner < 8; ++corner) box.extend(axes_ * region.corner(static_cast<Box::CornerType>(corner)));
  cell_ = std::max(cell, box.sizes().head<2>().maxCoeff() / kMostCells);
  if (!(cell_ > 0) || !std::isfinite(cell_)) return;
  axes_.topRows<2>() /= cell_;
  // On whole cells, so that still shadows do not crawl when the region moves.
  corner_ = {std::floor(box.min().x() / cell_) - kBorder, std::floor(box.min().y() / cell_) - kBorder, 0};
  width_ = static_cast<int>(box.sizes().x() / cell_) + 2 * kBorder;
  height_ = static_cast<int>(box.sizes().y() / cell_) + 2 * kBorder;
  cells_.assign(static_cast<std::size_t>(width_) * height_, -INFINITY);

  std::vector<GridPoint> points;
  for (const Surface* surface : surfaces) {
    if (!surface->bounds.intersects(region)) continue;
    points.clear();
    for (const Vec3& position : surface->positions) {
      const Vec3 point = to_grid(position);
      points.push_back({point.x(), point.y(), point.z()});
    }
    for (const Model::Facet& facet : surface->model->facets)
      rasterise(points[facet.vertices[0]], points[facet.vertices[1]], points[facet.vertices[2]], width_, 0, height_,
                [&](int x, int y, float depth) { cells_[y * width_ + x] = std::max(cells_[y * width_ + x], depth); });
  }
}

void DepthMap::blur(int radius) {
  radius = std::min(radius, kBorder / 2 - 1);
  std::vector<float> turned(cells_.size());
  // A box along the rows, written out as columns. Four of them make a tent both ways, and the map is upright again.
  for (int pass = 0; pass < 4; ++pass) {
    for (int y = 0; y < height_; ++y) {
      const float* row = &cells_[y * width_];
      float sum = 0;
      for (int x = -radius; x < width_; ++x) {
        if (x + radius < width_) sum += row[x + radius];
        if (x > radius) sum -= row[x - radius - 1];
        if (x >= 0) turned[x * height_ + y] = sum / (2 * radius + 1);
      }
    }
    std::swap(cells_, turned);
    std::swap(width_, height_);
  }
}

float DepthMap::value_at(const Vec3& point) const {
  const Vec3 at = to_grid(point) - Vec3(0.5f, 0.5f, 0);
  if (!(at.x() >= 0 && at.y() >= 0 && at.x() < width_ - 1 && at.y() < height_ - 1)) return 0;
  const int x = static_cast<int>(at.x()), y = static_cast<int>(at.y());
  const auto row = [&](int line) {
    return std::lerp(cells_[line * width_ + x], cells_[line * width_ + x + 1], at.x() - x);
  };
  return std::lerp(row(y), row(y + 1), at.y() - y);
}

float DepthMap::cover_at(const Vec3& point, float bias) const {
  const Vec3 at = to_grid(point) - Vec3(1.5f, 1.5f, -bias);
  if (!(at.x() >= 0 && at.y() >= 0 && at.x() < width_ - 3 && at.y() < height_ - 3)) return 0;
  const int left = static_cast<int>(at.x()), top = static_cast<int>(at.y());
  const std::array<float, 4> across{1 - (at.x() - left), 1, 1, at.x() - left},
      down{1 - (at.y() - top), 1, 1, at.y() - top};
  float cover = 0;
  for (int y = 0; y < 4; ++y)
    for (int x = 0; x < 4; ++x)
      if (cells_[(top + y) * width_ + left + x] > at.z()) cover += across[x] * down[y];
  return cover / 9;
}

}  // namespace gambol::detail
