#pragma once

#include <functional>

#include "gambol/shot/detail/route.h"

namespace gambol::detail {

/// Tries other values of one constraint's time, speed or place, and says which is the nearest that works, and whether
/// later constraints must then change too. `refusal_of` solves a trial.
[[nodiscard]] std::string nearest_that_works(const Agent& agent, int constraint,
                                             const std::function<std::optional<Refusal>(const Agent&)>& refusal_of);

}  // namespace gambol::detail
