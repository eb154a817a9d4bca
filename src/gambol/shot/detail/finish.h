#pragma once

#include "gambol/shot/detail/attempt.h"

namespace gambol::detail {

/// Puts a motion whose path is settled on the ground, and locks its feet.
[[nodiscard]] AgentTake finish(const Tables& tables, const Agent& agent, Attempt attempt, const SolveOptions& options);

}  // namespace gambol::detail
