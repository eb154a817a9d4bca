#pragma once

#include <algorithm>
#include <cmath>

namespace gambol::detail {

/// A corner on a grid of samples, with a depth that is linear across that grid.
struct GridPoint {
  float x, y, depth;
};

/// Calls `visit(x, y, depth)` for each sample whose centre is in the triangle, within `width` columns and the rows
/// from `top` up to `bottom`. Of two triangles that share an edge, exactly one gets each sample on it.
template <class Visit>
void rasterise(GridPoint a, GridPoint b, GridPoint c, int width, int top, int bottom, const Visit& visit) {
  if (b.y < a.y) std::swap(a, b);
  if (c.y < b.y) std::swap(b, c);
  if (b.y < a.y) std::swap(a, b);
  if (c.y < top || a.y > bottom) return;
  const auto first_after = [](float edge, int low, int high) {
    const float shifted = std::clamp(edge - 0.5f, static_cast<float>(low), static_cast<float>(high));
    const int whole = static_cast<int>(shifted);
    return whole + (whole < shifted ? 1 : 0);
  };
  // Most triangles of a far crowd fall between the samples.
  if (!std::isfinite(a.x + b.x + c.x + a.y + b.y + c.y) ||
      first_after(a.y, top, bottom) == first_after(c.y, top, bottom) ||
      first_after(std::min({a.x, b.x, c.x}), 0, width) == first_after(std::max({a.x, b.x, c.x}), 0, width))
    return;
  const float area = (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
  if (area == 0 || !std::isfinite(area)) return;
  const float per_x = ((b.depth - a.depth) * (c.y - a.y) - (c.depth - a.depth) * (b.y - a.y)) / area;
  const float per_y = ((c.depth - a.depth) * (b.x - a.x) - (b.depth - a.depth) * (c.x - a.x)) / area;
  const float least = std::min({a.depth, b.depth, c.depth}), most = std::max({a.depth, b.depth, c.depth});

  const auto crossing = [](const GridPoint& from, const GridPoint& to, float y) {
    return from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y));
  };
  for (int row = first_after(a.y, top, bottom), last = first_after(c.y, top, bottom); row < last; ++row) {
    const float y = row + 0.5f, along = crossing(a, c, y), round = y < b.y ? crossing(a, b, y) : crossing(b, c, y);
    const float start = a.depth + per_y * (y - a.y);
    const int end = first_after(std::max(along, round), 0, width);
    for (int column = first_after(std::min(along, round), 0, width); column < end; ++column)
      visit(column, row, std::clamp(start + per_x * (column + 0.5f - a.x), least, most));
  }
}

}  // namespace gambol::detail
