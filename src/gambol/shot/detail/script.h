#pragma once

#include "gambol/shot/agent.h"

namespace gambol::detail {

/// An actor's constraints, with those that relations add or give a time.
struct Script {
  Agent agent;
  std::vector<double> times;  ///< By constraint, as near as is known.
  std::vector<int> own;       ///< By constraint: its place in the shot file, or -1.
  std::vector<int> links;     ///< By constraint: the link to blame for it, or -1.

  /// Puts a constraint where its time belongs. A place in the middle of a curve cuts that in two, near `alone`, where
  /// the agent would otherwise have been.
  void add(Constraint constraint, double time, int link, const Vec2& alone);
  /// The height of the last place before `time`, which chooses the floor.
  [[nodiscard]] float height(double time) const;
};

}  // namespace gambol::detail
