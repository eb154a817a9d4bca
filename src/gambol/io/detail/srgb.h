#pragma once

#include <cmath>

namespace gambol::detail {

/// Vertex colours in OBJ, PLY and ASE are sRGB, and Gambol's are linear.
inline float from_srgb(float value) {
  return value <= 0.04045f ? value / 12.92f : std::pow((value + 0.055f) / 1.055f, 2.4f);
}

inline float to_srgb(float value) {
  return value <= 0.0031308f ? value * 12.92f : 1.055f * std::pow(value, 1 / 2.4f) - 0.055f;
}

}  // namespace gambol::detail
