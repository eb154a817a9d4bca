#pragma once

// Stairs are often captured at a careful pace. An agent that is short of time takes them faster, and the rest of its
// way as it would.

#include "gambol/shot/detail/timetable.h"

namespace gambol::detail {

/// A clock with more frames for each timed leg whose stairs would leave too little time for a brisk walk.
[[nodiscard]] Clock clock_for_stairs(const Route& route, const Tables& tables);

/// A clock through `marks`, which are (time, frame) in order, that spends extra frames where `frames` climb.
/// Spans of labels stay where `planned` has them.
[[nodiscard]] Clock clock_through(std::vector<std::pair<double, double>> marks, const Route& route,
                                  const Tables& tables, const Clock& planned, std::span<const int> frames);

}  // namespace gambol::detail
