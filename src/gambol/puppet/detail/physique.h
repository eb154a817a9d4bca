#pragma once

#include <optional>

#include "gambol/puppet/rig.h"

namespace gambol::puppet {

/// From straight down towards the page's right.
inline float limb_angle(const Vec2& way) { return std::atan2(way.x(), way.y()); }
inline Vec2 limb_way(float angle) { return {std::sin(angle), std::cos(angle)}; }

/// An arm or a leg as it was drawn.
struct DrawnLimb {
  std::array<int, 3> handles{};  ///< From the body outwards.
  std::array<Vec2, 3> at;
  float outward = 1;  ///< 1 if it is on the page's right.
  float supple = 0;   ///< How far its joints can turn before their inner side folds. A slender limb's turn further.

  float beyond = 0;  ///< How far the drawing goes on past the last handle.

  [[nodiscard]] Vec2 upper() const { return at[1] - at[0]; }
  [[nodiscard]] Vec2 lower() const { return at[2] - at[1]; }
  [[nodiscard]] float angle() const { return limb_angle(at[2] - at[0]); }
  [[nodiscard]] float length() const { return upper().norm() + lower().norm(); }
};

struct DrawnLeg : DrawnLimb {
  int toe = -1;
  Vec2 to_toe = Vec2::Zero();
  std::vector<Vec2> sole;  ///< The foot's outline, from its ankle.

  /// How far the foot reaches below the ankle when it is turned clockwise.
  [[nodiscard]] float depth(float turn) const;
};

/// The proportions of a drawing with a human skeleton. Pairs are left and right.
struct Physique {
  /// Throws unless the rig has the handles of one.
  explicit Physique(const Rig& rig);

  int hips = -1;
  int neck = -1;
  int head = -1;  ///< May be missing.
  std::array<DrawnLeg, 2> legs;
  std::array<std::optional<DrawnLimb>, 2> arms;
  float girth = 0;  ///< Half the body's width.
};

}  // namespace gambol::puppet
