#pragma once

#include "gambol/draw/detail/model.h"

namespace gambol::detail {

inline constexpr float kHeadRadius = 0.045f;  // In statures.

[[nodiscard]] inline float club_radius(float length, float stature) {
  return std::clamp(0.13f * length, 0.007f * stature, 0.019f * stature);
}

/// A club with round ends that narrows from `from` to `to`, coloured for `side`: kLeft, kRight or -1.
[[nodiscard]] Surface bone_surface(const Vec3& from, const Vec3& to, float radius, int side);

}  // namespace gambol::detail
