#pragma once

#include "gambol/graph/detail/transition_map.h"
#include "gambol/graph/motion_graph.h"

namespace gambol::detail {

/// Kinds of motion that a search must be able to get between.
enum class Pace : std::uint8_t { Idle, Other, SlowWalk, FastWalk, Jog, Run };
inline constexpr int kPaces = 6;

[[nodiscard]] Pace pace_of(const LibraryFrame& frame, float size);

/// The same for getting on and off stairs and rough ground.
enum class Slope : std::uint8_t { Standing, Walking, Running, Up, Down, Uneven };

[[nodiscard]] Slope slope_of(const LibraryFrame& frame, float size);

/// Whether a transition has nothing to do with uneven ground.
[[nodiscard]] bool is_level(const Library& library, const Transition& transition);

struct Candidates {
  std::vector<Transition> chosen;  ///< Good enough in their own right.
  std::vector<Transition> spare;   ///< Worse, but there if nothing else joins some frames to the rest.
};

/// Picks from the map's minima, a few for each third of a second, so that their number is linear in the frames.
/// Those to and from uneven ground compete only with one another, so they take nothing from a level floor.
[[nodiscard]] Candidates find_candidates(const Library& library, const TransitionMap& map, float density,
                                         const Monitor& monitor);

}  // namespace gambol::detail
