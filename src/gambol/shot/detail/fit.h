#pragma once

// Bending a motion through a route's goals, and judging how much that took.

#include "gambol/edit/detail/deformer.h"
#include "gambol/shot/detail/route.h"
#include "gambol/shot/detail/splice.h"

namespace gambol::detail {

/// Where a motion passes a goal. A place with neither time nor label may be moved to a frame that suits better.
struct Passing {
  int frame = -1;   ///< -1 where it is left to follow from the distance covered.
  float along = 0;  ///< How far along the guide the motion has got by its own steps.
};

/// What other agents ask of a motion, beside its own route.
struct Holds {
  std::vector<PlaceAnchor> places;  ///< In order of frame. One on the frame of a goal's place gives way to it.
  std::vector<HeadingAnchor> headings;
};

struct Fit {
  Holds anchors;  ///< All that the deformer was given.
  Deformation deformation;
  std::vector<int> goal_frames;
  std::vector<float> lean;
  Strain strain;
  std::optional<Refusal> refusal;  ///< If the motion had to be changed beyond what looks right.
  std::optional<Refusal> warning;  ///< If it had to be changed enough to show.
};

/// `passings` has one entry per goal. The first and last place, and those with times, must have frames.
[[nodiscard]] Fit fit_to_route(const Figure& figure, const Spliced& motion, const Route& route,
                               std::span<const Passing> passings, const Holds& holds = {});

}  // namespace gambol::detail
