#pragma once

#include "gambol/edit/quality.h"
#include "gambol/shot/solver.h"

namespace gambol {

struct AgentReport {
  std::string name;
  double duration = 0;
  std::vector<ClipUse> clips;
  std::vector<Label> labels;
  Strain strain;
  Footing footing;
  int pops = 0;
};

struct SolvedShot {
  Character scene;  ///< Ready for save().
  std::vector<AgentReport> agents;
};

/// Loads a shot's library and builds its graph, or finds it in the folder `cache`.
[[nodiscard]] MotionGraph build_graph(const Shot& shot, const std::filesystem::path& cache,
                                      const Monitor& monitor = {});

/// The whole job. The rate, seed and scale of `options` come from the shot.
[[nodiscard]] SolvedShot solve_shot(const Shot& shot, const MotionGraph& graph, SolveOptions options = {},
                                    const Monitor& monitor = {});

}  // namespace gambol
