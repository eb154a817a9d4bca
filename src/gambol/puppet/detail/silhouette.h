#pragma once

#include <cstdint>
#include <vector>

#include "gambol/core/math.h"
#include "gambol/draw/picture.h"

namespace gambol::puppet {

/// A figure's shape on a grid of its own, with empty cells all round. Cell (x, y) has its centre at (x, y).
struct Silhouette {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> solid;  ///< 0 or 1.
  float size = 0;                   ///< The figure's longer side, in cells.
  float scale = 1;                  ///< Cells per pixel.
  Vec2 origin = Vec2::Zero();       ///< Where cell (0, 0) is in the picture.

  [[nodiscard]] int cells() const { return width * height; }
  [[nodiscard]] Vec2 centre(int cell) const { return Eigen::Vector2i(cell % width, cell / width).cast<float>(); }
  /// The nearest cell of the grid.
  [[nodiscard]] int cell_at(const Vec2& point) const {
    const auto nearest = [](float at, int count) {
      return static_cast<int>(std::clamp(at + 0.5f, 0.0f, static_cast<float>(count - 1)));
    };
    return nearest(point.y(), height) * width + nearest(point.x(), width);
  }
  [[nodiscard]] Vec2 to_picture(const Vec2& point) const { return origin + point / scale; }
  [[nodiscard]] Vec2 from_picture(const Vec2& pixel) const { return (pixel - origin) * scale; }
  /// What to add to a cell for each of its neighbours, in turn from the right. Even ones share a side with it.
  [[nodiscard]] std::array<int, 8> neighbours() const {
    return {1, width + 1, width, width - 1, -1, -width - 1, -width, -width + 1};
  }
};

/// Every cell that a visible pixel touches, at most `size` along the longer side, with loose pieces joined on by
/// bridges and pinholes filled. A picture with nothing in it is an error.
[[nodiscard]] Silhouette find_silhouette(const Picture& figure, int size);

/// For each cell, the distance to the nearest empty one.
[[nodiscard]] std::vector<float> thickness(const Silhouette& shape);

/// Fills the holes that a disc of `radius` cells fits into.
void fill_wide_holes(Silhouette& shape, float radius);

/// Fills the hole that `point` is in, if there is one and the point is more than `depth` cells from its edge.
void fill_hole_at(Silhouette& shape, const Vec2& point, float depth);

/// Adds `margin` cells all round, but leaves a slit wherever parts would join.
void thicken(Silhouette& shape, float margin);

/// The cheapest ways through the solid cells from some of them.
struct Spread {
  std::vector<float> cost;    ///< Infinite where there is no way.
  std::vector<int> previous;  ///< -1 at a source.
  std::vector<int> source;    ///< In `sources`, or -1.
};
/// A step costs its length, times the cell's `toll` if there are any. A source starts at minus its cell's `lead`.
[[nodiscard]] Spread spread(const Silhouette& shape, const std::vector<int>& sources,
                            const std::vector<float>& toll = {}, const std::vector<float>& lead = {});

}  // namespace gambol::puppet
