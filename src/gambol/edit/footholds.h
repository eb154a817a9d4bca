#pragma once

#include <functional>
#include <optional>

#include "gambol/edit/plants.h"

namespace gambol {

/// The height of the first surface under a point, or nothing where there is none.
using FloorBelow = std::function<std::optional<float>(const Vec3& point)>;

/// Where on uneven ground a planted foot goes.
struct Foothold {
  Plant plant;
  Vec3 centre = Vec3::Zero();  ///< On the ground, half way between the ankle and the toe.
  Vec2 slope = Vec2::Zero();   ///< The ground's rise per metre along x and z.
  float lift = 0;              ///< How far the ground is above what the foot was resting on.
  bool found = true;           ///< False where there is no ground in reach. The foot then stays at the height expected.

  [[nodiscard]] float height_at(const Vec3& point) const { return centre.y() + slope.dot(on_ground(point - centre)); }
};

/// A foothold for each plant that is on the floor: where the foot is, or else the nearest place where it neither
/// straddles an edge nor runs into a riser. For each frame, `support` is the height that the motion stands at, and
/// `expected` is roughly that of the ground under the hips, which tells one floor from another.
[[nodiscard]] std::vector<Foothold> find_footholds(const FootPaths& feet, std::span<const Planted> contacts,
                                                   const SoleHeights& soles, const FloorBelow& floor,
                                                   std::span<const float> support, std::span<const float> expected);

/// By how much to raise each frame, so that the body goes smoothly over its footholds and a jump clears what it is
/// over.
[[nodiscard]] std::vector<float> find_body_lift(const FootPaths& feet, const SoleHeights& soles,
                                                const FloorBelow& floor, std::span<const Foothold> footholds);

}  // namespace gambol
