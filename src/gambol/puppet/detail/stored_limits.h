#pragma once

// What the puppet and handles files can hold. Their readers refuse more, so nothing larger may be written.

#include <span>

#include "gambol/core/math.h"

namespace gambol::puppet {

inline constexpr float kLargestStored = 1e7f;
inline constexpr float kLargestOfAHandle = 1e6f;

[[nodiscard]] inline bool can_be_stored(std::span<const Vec2> points) {
  return std::ranges::all_of(points, [](const Vec2& point) { return (point.array().abs() <= kLargestStored).all(); });
}

}  // namespace gambol::puppet
