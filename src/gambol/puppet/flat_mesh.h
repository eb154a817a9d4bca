#pragma once

#include <array>
#include <vector>

#include "gambol/core/math.h"

namespace gambol::puppet {

/// Triangles in a plane. A rig's all have a positive `signed_area`.
struct FlatMesh {
  std::vector<Vec2> vertices;
  std::vector<std::array<int, 3>> triangles;
};

inline float cross(const Vec2& a, const Vec2& b) { return a.x() * b.y() - a.y() * b.x(); }
inline float signed_area(const Vec2& a, const Vec2& b, const Vec2& c) { return cross(b - a, c - a) / 2; }

}  // namespace gambol::puppet
