#pragma once

#include <cstddef>

#include "gambol/graph/detail/transition_map.h"

namespace gambol::bench {

/// The number of local minima under `limit` above the map's diagonal, found a pair at a time.
std::size_t count_minima_by_pairs(const detail::TransitionMap& map, float limit);

}  // namespace gambol::bench
