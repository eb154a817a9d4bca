#pragma once

#include "gambol/puppet/rig.h"

namespace gambol::test {

inline constexpr Colour kInk{40, 40, 120};
inline constexpr Colour kClear{0, 0, 0, 0};

inline void stroke(Picture& picture, float width, std::initializer_list<Vec2> points) {
  for (const Vec2* point = points.begin(); point + 1 != points.end(); ++point)
    picture.line(point->x(), point->y(), point[1].x(), point[1].y(), kInk, width);
}

/// A head, a body and two arms, 400 by 500 pixels.
inline Picture legless_person() {
  Picture picture(400, 500, kClear);
  picture.disc(200, 70, 45, kInk);
  stroke(picture, 20, {{200, 100}, {200, 170}});
  stroke(picture, 70, {{200, 170}, {200, 270}});
  stroke(picture, 16, {{180, 160}, {110, 210}, {60, 260}});
  stroke(picture, 16, {{220, 160}, {290, 210}, {340, 260}});
  return picture;
}

inline Picture person() {
  Picture picture = legless_person();
  stroke(picture, 22, {{180, 285}, {165, 470}, {130, 472}});
  stroke(picture, 22, {{220, 285}, {235, 470}, {270, 472}});
  return picture;
}

inline int count_flipped(const puppet::Rig& rig, const std::vector<Vec2>& posed) {
  return static_cast<int>(std::ranges::count_if(rig.mesh.triangles, [&](const auto& corners) {
    return !(puppet::signed_area(posed[corners[0]], posed[corners[1]], posed[corners[2]]) > 0);
  }));
}

inline int nearest_vertex(const puppet::Rig& rig, const Vec2& point) {
  const auto distance = [&](const Vec2& vertex) { return (vertex - point).squaredNorm(); };
  return static_cast<int>(std::ranges::min_element(rig.mesh.vertices, {}, distance) - rig.mesh.vertices.begin());
}

}  // namespace gambol::test
