#pragma once

#include "gambol/shot/detail/profile.h"

namespace gambol::detail {

/// Chooses how each edge is passed: by a step where that will do and no goal asks otherwise, else by a jump. It takes
/// the treads that are passed over out of `profile` and fills in its leaps. Returns the tread from which there is no
/// way on, if there is one.
[[nodiscard]] std::optional<int> plan_crossings(Profile& profile, const Tables& tables, const Guide& guide,
                                                std::span<Goal> goals);

}  // namespace gambol::detail
