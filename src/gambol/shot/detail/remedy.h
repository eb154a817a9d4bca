#pragma once

#include <functional>

#include "gambol/shot/shot.h"

namespace gambol::detail {

/// Tries other values of one constraint's time, speed or place, and says which is the nearest that `works`.
/// Later constraints are left out of the trials.
[[nodiscard]] std::string nearest_that_works(const Agent& agent, int constraint,
                                             const std::function<bool(const Agent&)>& works);

}  // namespace gambol::detail
