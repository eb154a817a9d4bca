#include "gambol/shot/solver.h"

#include "gambol/shot/detail/actor.h"
#include "gambol/shot/detail/finish.h"
#include "gambol/tasks/detail/parallel.h"

namespace gambol {

Solver::Solver(const MotionGraph& graph) : tables_(std::make_shared<const detail::Tables>(graph)) {}

AgentTake Solver::solve(const Agent& agent, const SolveOptions& options, const Monitor& monitor) const {
  detail::check(options);
  detail::Actor actor{tables_.get(), agent, options};
  actor.attempt = actor.search(agent, monitor);
  actor.require_success(monitor);
  actor.warn(monitor);
  return detail::finish(*tables_, agent, std::move(actor.attempt), options);
}

std::vector<AgentTake> Solver::solve(std::span<const Agent> agents, const SolveOptions& options,
                                     const Monitor& monitor) const {
  std::vector<AgentTake> takes(agents.size());
  detail::for_each_in_parallel(agents.size(), monitor, "solving",
                               [&](std::size_t agent) { takes[agent] = solve(agents[agent], options, monitor); });
  return takes;
}

}  // namespace gambol
