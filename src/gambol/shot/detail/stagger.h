#pragma once

#include "gambol/shot/detail/brushes.h"

namespace gambol::detail {

/// Seconds for each trail to wait before it sets out, so that no one meets more others at once than swerving can deal
/// with. Only those marked in `may_wait` do, and only where they would be in a crush.
[[nodiscard]] std::vector<double> stagger(std::span<const Trail> trails, const std::vector<bool>& may_wait,
                                          const Spacing& spacing, const Monitor& monitor);

}  // namespace gambol::detail
