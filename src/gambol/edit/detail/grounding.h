#pragma once

#include "gambol/edit/feet.h"

namespace gambol::detail {

/// How a clip of unknown origin meets the ground.
struct Grounding {
  std::vector<Planted> contacts;
  Vec2 belt = Vec2::Zero();  ///< For a cycle played in place: the velocity that would make its feet stay put.
  Transform to_level;        ///< Brings a flat floor to y = 0.
  bool flat = true;          ///< False on steps and slopes, where feet keep their heights.

  [[nodiscard]] float height_of(const Vec3& point) const { return (to_level * point).y(); }
};

/// With `contacts`, the caller has levelled the clip already, and any slope in it is meant.
[[nodiscard]] Grounding find_grounding(FootPaths feet, const SoleHeights& soles,
                                       std::span<const Planted> contacts = {});

/// Holds planted feet still, on a belt that runs `scale` times as fast as the ground's.
void plant_feet(const Figure& figure, Frames& frames, const Grounding& ground, SoleHeights soles, float scale = 1);

/// Brings a figure to the floor and holds its planted feet still there.
void clean_feet(const Figure& figure, Frames& frames);

}  // namespace gambol::detail
