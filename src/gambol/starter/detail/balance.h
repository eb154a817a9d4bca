#pragma once

#include <vector>

#include "gambol/starter/detail/legs.h"

namespace gambol::detail {

/// The pelvis on every tick. Over the ground it is an inverted pendulum on the planted feet, which gives it its sway,
/// its surge and its lean into turns. In height it is as smooth as the knees' wishes allow, and in flight it falls.
[[nodiscard]] std::vector<Pelvis> carry_pelvis(const Score& score);

}  // namespace gambol::detail
