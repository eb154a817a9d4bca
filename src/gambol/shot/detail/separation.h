#pragma once

// Keeping paths apart by smooth displacements.

#include "gambol/core/monitor.h"
#include "gambol/shot/detail/band.h"

namespace gambol::detail {

/// Moves trails sideways and along themselves until none brush, or no more can be done without strain. A trail that
/// brushes no other, directly or in turn, is not moved. With `gently`, they are only nudged.
[[nodiscard]] std::vector<Displacement> separate(std::vector<Trail> trails, const Spacing& spacing, bool gently,
                                                 const Monitor& monitor);

}  // namespace gambol::detail
