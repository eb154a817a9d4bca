#pragma once

#include "gambol/graph/detail/transition_map.h"
#include "gambol/graph/motion_graph.h"

namespace gambol::detail {

/// Still frames are all alike, so the best few transitions of each lead anywhere, and the way from the end of one
/// action to the start of a walk can take seconds. These join every stretch of standing, sitting and the like to one
/// hub, and the hub to the last moments of every stretch. None is as far as `limit`.
[[nodiscard]] std::vector<Transition> hub_transitions(const Library& library, const TransitionMap& map, float limit);

}  // namespace gambol::detail
