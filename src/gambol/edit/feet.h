#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "gambol/rig/figure.h"

namespace gambol {

/// A foot has two points that can be planted. These number all four.
constexpr int ankle_point(int side) { return 2 * side; }
constexpr int toe_point(int side) { return 2 * side + 1; }
inline constexpr int kFootPoints = 4;

/// Which foot points are planted on one frame.
struct Planted {
  std::uint8_t bits = 0;

  [[nodiscard]] bool point(int point) const { return (bits >> point & 1) != 0; }
  [[nodiscard]] bool foot(int side) const { return point(ankle_point(side)) || point(toe_point(side)); }
  [[nodiscard]] bool flat(int side) const { return point(ankle_point(side)) && point(toe_point(side)); }
  [[nodiscard]] bool any() const { return bits != 0; }
  [[nodiscard]] bool both() const { return foot(kLeft) && foot(kRight); }
  void set(int point, bool planted = true) { bits = planted ? bits | 1 << point : bits & ~(1 << point); }
  [[nodiscard]] Planted mirrored() const { return {static_cast<std::uint8_t>((bits >> 2 | bits << 2) & 15)}; }
};

/// Where the hips and the foot points are in the world on every frame.
struct FootPaths {
  std::array<std::vector<Vec3>, kFootPoints> points;
  std::vector<Vec3> hips;
  float fps = 30;
  float size = 1;

  [[nodiscard]] int frames() const { return static_cast<int>(hips.size()); }
};

/// A foot with no toe joint uses its tip for one, and with neither, its ankle.
[[nodiscard]] FootPaths trace_feet(const Figure& figure, const Frames& frames);

/// The frames on which each point is all but still, and either low or still for long. It needs no floor.
[[nodiscard]] std::vector<Planted> find_contacts(const FootPaths& feet);

/// The height of a flat foot's points, in metres.
struct SoleHeights {
  float ankle = 0;
  float toe = 0;

  [[nodiscard]] float of(int point) const { return point % 2 == 0 ? ankle : toe; }
};

/// The heights at which this motion usually plants its feet.
[[nodiscard]] SoleHeights find_sole_heights(const FootPaths& feet, std::span<const Planted> contacts);

}  // namespace gambol
