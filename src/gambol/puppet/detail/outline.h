#pragma once

#include "gambol/puppet/detail/silhouette.h"

namespace gambol::puppet {

/// A closed polygon with the figure on the side where `cross` with its edges is positive.
using Loop = std::vector<Vec2>;

/// The shape's outer edge and holes, to within `tolerance` cells, as polygons that neither cross nor touch.
[[nodiscard]] std::vector<Loop> trace_outline(const Silhouette& shape, float tolerance);

[[nodiscard]] float distance_to_segment(const Vec2& point, const Vec2& from, const Vec2& to);

}  // namespace gambol::puppet
