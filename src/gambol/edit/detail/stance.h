#pragma once

#include <span>

#include "gambol/edit/feet.h"

namespace gambol::detail {

/// An upright pose over the origin, facing +Z, with both feet flat on the floor. `in_place` has had its root motion
/// removed. It need never stand: each leg is taken from the frames on which it is planted under the hips.
[[nodiscard]] Pose find_stance(const Figure& figure, const Frames& in_place, std::span<const Planted> contacts,
                               const SoleHeights& soles);

}  // namespace gambol::detail
