#pragma once

#include <string>

#include "gambol/edit/footholds.h"
#include "gambol/shot/ground.h"

namespace gambol::detail {

/// The ground in an agent's own terms: in the library's units, and measured from the agent's origin.
struct Site {
  const Ground* ground = nullptr;  ///< Null for a floor at y = 0.
  Vec2 origin = Vec2::Zero();
  float scale = 1;  ///< Metres to a unit.
  float size = 1;   ///< Of the figure, in units.

  [[nodiscard]] Vec3 in_shot(const Vec3& point) const { return scale * point + from_ground(origin); }
  [[nodiscard]] FloorBelow floor() const;
  [[nodiscard]] bool blocks(const Vec3& from, const Vec3& to) const;
  /// "[4.2, 0.5, 7]", in the shot's metres.
  [[nodiscard]] std::string describe(const Vec3& point) const;
};

/// One point of a line is to be on the floor nearest to this height.
struct FloorWish {
  std::size_t point = 0;
  float height = 0;
};

struct FloorPoint {
  float height = 0;     ///< Over a hole, that of the floor before it.
  bool hole = false;    ///< There is no floor at any height.
  bool walled = false;  ///< A face stands between it and the point before.
};

/// The floor under each point of a line: the sequence with the least climbing and the fewest walls that meets the
/// wishes.
[[nodiscard]] std::vector<FloorPoint> follow_floors(const Site& site, std::span<const Vec2> points,
                                                    std::span<const FloorWish> wishes);

}  // namespace gambol::detail
