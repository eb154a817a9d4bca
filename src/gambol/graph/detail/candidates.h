#pragma once

#include "gambol/graph/motion_graph.h"
#include "gambol/graph/transition_map.h"

namespace gambol::detail {

/// Kinds of motion that a search must be able to get between.
enum class Pace : std::uint8_t { Idle, Other, SlowWalk, FastWalk, Jog, Run };
inline constexpr int kPaces = 6;

[[nodiscard]] Pace pace_of(const LibraryFrame& frame, float size);

struct Candidates {
  std::vector<Transition> chosen;  ///< Good enough in their own right.
  std::vector<Transition> spare;   ///< Worse, but there if nothing else joins some frames to the rest.
};

/// Picks from the map's minima, a few for each third of a second, so that their number is linear in the frames.
[[nodiscard]] Candidates find_candidates(const Library& library, const TransitionMap& map, float density,
                                         const Monitor& monitor);

}  // namespace gambol::detail
