#pragma once

#include "gambol/shot/detail/agree_times.h"

namespace gambol::detail {

/// A pair of actors that a relation brings together on a frame.
struct Meeting {
  int a = 0;
  int b = 0;
  int frame = 0;
};

/// Finds the motion of actors that are related. They are solved apart, agree on times and then on places, search again
/// with those pinned, and are deformed in one system, which is free to move the places again.
std::vector<Meeting> solve_related(std::span<Actor> actors, std::span<const Link> links, const Monitor& monitor);

}  // namespace gambol::detail
