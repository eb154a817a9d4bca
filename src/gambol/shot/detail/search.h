#pragma once

#include "gambol/shot/detail/profile.h"
#include "gambol/shot/detail/timetable.h"
#include "gambol/shot/solver.h"

namespace gambol::detail {

/// A beam search with merged states: one layer per frame, so its time is linear in the shot's length and hardly
/// depends on the graph. `seed` varies the choice between walks that are all but equally good.
[[nodiscard]] Walk beam_search(const Tables& tables, const Route& route, const Timetable& timetable, int width,
                               std::uint64_t seed, const Monitor& monitor);

/// The branch and bound of SAUCE D5.5, section 4.4: the best walk over `window` frames, of which two thirds are kept
/// before the next window starts. The cost is the distance from the guide or, with `by_deformation`, the bend and
/// stretch that would bring the walk to it.
[[nodiscard]] Walk exact_search(const Tables& tables, const Route& route, const Timetable& timetable, int window,
                                bool by_deformation, const Monitor& monitor);

/// Whichever of the two `options` asks for. Only the beam knows of steps and jumps in the ground.
[[nodiscard]] inline Walk search(const Tables& tables, const Route& route, const Timetable& timetable,
                                 const SolveOptions& options, std::uint64_t seed, const Monitor& monitor) {
  // An action must be met at one phase of the stride, so more walks must be alive when it comes.
  // So must a stair.
  const bool edges = route.profile != nullptr && route.profile->treads.size() > 1;
  const int width = options.beam_width * (timetable.dues[0].labelled >= 0 || edges ? 3 : 1);
  if (options.search == SearchMethod::Beam || edges) return beam_search(tables, route, timetable, width, seed, monitor);
  return exact_search(tables, route, timetable, options.window, options.cost == ExactCost::Deformation, monitor);
}

}  // namespace gambol::detail
