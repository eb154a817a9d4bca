#pragma once

#include "gambol/shot/agent_take.h"
#include "gambol/shot/solve_shot.h"

namespace gambol::detail {

/// The library frame behind each frame of a motion.
[[nodiscard]] std::vector<int> frames_shown(const AgentTake& take);

/// An agent as its neighbours see it.
struct Showing {
  Vec3 start = Vec3::Zero();
  int library = 0;
  std::span<const int> frames;  ///< From the shot's first frame.
};

[[nodiscard]] Likeness measure_likeness(std::span<const Showing> agents);

}  // namespace gambol::detail
