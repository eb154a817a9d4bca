#pragma once

#include <vector>

#include "gambol/core/math.h"

namespace gambol::detail {

/// The mean of what `rotation_on` gives for each of `frames`, where those rotations are near one another.
Quat mean_rotation(const std::vector<int>& frames, auto rotation_on) {
  Vec4 sum = Vec4::Zero();
  for (const int frame : frames) {
    const Vec4 rotation = rotation_on(frame).coeffs();
    sum += sum.dot(rotation) < 0 ? Vec4(-rotation) : rotation;
  }
  return Quat(sum).normalized();
}

}  // namespace gambol::detail
