#pragma once

#include "gambol/shot/detail/route.h"

namespace gambol::detail {

class Obstacles;

/// The agent with the shortest roomy way round the obstacles added to each leg and curve that they block.
[[nodiscard]] std::variant<Agent, Refusal> with_detours(Agent agent, const Obstacles& obstacles);

}  // namespace gambol::detail
