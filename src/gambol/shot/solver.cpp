#include "gambol/shot/solver.h"

#include <fmt/core.h>

#include "gambol/shot/detail/attempt.h"
#include "gambol/shot/detail/finish.h"
#include "gambol/shot/detail/remedy.h"
#include "gambol/tasks/detail/parallel.h"

namespace gambol {
namespace {

void check(const SolveOptions& options) {
  if (options.beam_width < 16 || options.beam_width > 2000)
    throw Error(fmt::format("the beam's width is {}", options.beam_width), "give one from 16 to 2000");
  if (options.window < 2 * kSettleFrames || options.window > 600)
    throw Error(fmt::format("the window is {} frames", options.window), "give one from 20 to 600");
  if (!(options.fps >= 10 && options.fps <= 240) || !(options.scale > 0))
    throw Error(fmt::format("the rate is {:g} and the scale {:g}", options.fps, options.scale),
                "give 10 to 240 frames a second, and a positive scale");
}

}  // namespace

Solver::Solver(const MotionGraph& graph) : tables_(std::make_shared<const detail::Tables>(graph)) {}

AgentTake Solver::solve(const Agent& agent, const SolveOptions& options, const Monitor& monitor) const {
  check(options);
  const Monitor quiet{.should_stop = monitor.should_stop};
  detail::Attempt attempt = detail::attempt(*tables_, agent, options, quiet);
  if (auto& refusal = attempt.fit.refusal) {
    SolveOptions by_beam = options;
    by_beam.search = SearchMethod::Beam;
    const auto blame = [&](const Agent& trial) { return detail::attempt(*tables_, trial, by_beam, quiet).fit.refusal; };
    if (refusal->remedy.empty() && options.search == SearchMethod::Exact && !blame(agent))
      refusal->remedy = "use the beam search, which solves it";
    if (refusal->remedy.empty()) refusal->remedy = detail::nearest_that_works(agent, refusal->constraint, blame);
    throw detail::error_for(agent, *refusal);
  }
  if (const auto& warning = attempt.fit.warning)
    monitor.warn(detail::position_of(agent, warning->constraint), warning->cause);
  if (attempt.cut_short)
    monitor.warn(
        detail::position_of(agent, -1),
        "the exact search kept the best that it found in its budget; a shorter window or lower density lets it finish");
  return detail::finish(*tables_, agent, std::move(attempt), options);
}

std::vector<AgentTake> Solver::solve(std::span<const Agent> agents, const SolveOptions& options,
                                     const Monitor& monitor) const {
  std::vector<AgentTake> takes(agents.size());
  detail::for_each_in_parallel(agents.size(), monitor, "solving",
                               [&](std::size_t agent) { takes[agent] = solve(agents[agent], options, monitor); });
  return takes;
}

}  // namespace gambol
