#pragma once

#include "gambol/shot/detail/fit.h"
#include "gambol/shot/detail/tables.h"
#include "gambol/shot/solver.h"

namespace gambol::detail {

/// An agent's motion as far as the bent path, or why there is none.
struct Attempt {
  std::vector<Segment> schedule;
  std::vector<float> clock;
  Vec2 origin = Vec2::Zero();
  Spliced motion;
  Fit fit;
  bool cut_short = false;
  std::shared_ptr<const Route> route;
  std::vector<Passing> passings;  ///< With `route`, what `fit` was made from.
};

[[nodiscard]] Attempt attempt(const Tables& level_tables, const Agent& agent, const SolveOptions& options,
                              const Monitor& monitor);

}  // namespace gambol::detail
