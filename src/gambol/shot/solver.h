#pragma once

#include <memory>

#include "gambol/graph/motion_graph.h"
#include "gambol/shot/agent.h"
#include "gambol/shot/agent_take.h"

namespace gambol {

namespace detail {
class Tables;
}

class Ground;

enum class SearchMethod { Beam, Exact };
/// What the exact search minimises: the distance from the path, or the deformer's energy.
enum class ExactCost { Path, Deformation };

struct SolveOptions {
  double fps = 30;
  std::uint64_t seed = 1;
  SearchMethod search = SearchMethod::Beam;
  int beam_width = 100;  ///< States kept per frame. It is widened for actions, and where the first try falls short.
  ExactCost cost = ExactCost::Path;
  int window = 90;  ///< Library frames that the exact search looks at together.
  /// Metres of the shot to one of the library: the character's leg length over the performer's.
  float scale = 1;
  const Ground* ground = nullptr;  ///< In the shot's metres. Null for a floor at y = 0.
};

/// Turns constraints into motion from one graph: a search, then the path deformer, then foot locking.
/// It is prepared once, and then safe to use from many threads. The graph must outlive it.
class Solver {
 public:
  explicit Solver(const MotionGraph& graph);

  /// What can't be done is an error that names the constraint and the nearest value that works. What can only just be
  /// done is a warning. The result depends on the seed and the agent, and on nothing else.
  [[nodiscard]] AgentTake solve(const Agent& agent, const SolveOptions& options = {},
                                const Monitor& monitor = {}) const;
  /// Every agent, in parallel.
  [[nodiscard]] std::vector<AgentTake> solve(std::span<const Agent> agents, const SolveOptions& options = {},
                                             const Monitor& monitor = {}) const;

 private:
  std::shared_ptr<const detail::Tables> tables_;
};

}  // namespace gambol
