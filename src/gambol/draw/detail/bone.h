#pragma once

#include "gambol/draw/detail/model.h"

namespace gambol::detail {

/// A club with round ends that narrows from `from` to `to`, coloured for `side`: kLeft, kRight or -1.
[[nodiscard]] Surface bone_surface(const Vec3& from, const Vec3& to, float radius, int side);

}  // namespace gambol::detail
