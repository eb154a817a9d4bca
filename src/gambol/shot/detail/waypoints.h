#pragma once

// Goals that no constraint asks for.

#include "gambol/shot/detail/route.h"

namespace gambol::detail {

/// Adds a goal that has a place. Those with only a time go before it or after it by when the agent is likely there.
void insert_in_order(Route& route, Goal goal, float usual_speed);

/// On a long leg, unbent motion drifts further from the guide than the search can price.
void divide_long_legs(Route& route, float usual_speed);

}  // namespace gambol::detail
