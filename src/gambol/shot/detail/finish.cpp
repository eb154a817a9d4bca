#include "gambol/shot/detail/finish.h"

namespace gambol::detail {

AgentTake finish(const Tables& tables, const Agent& agent, Attempt attempt, const SolveOptions& /*options*/) {
  const Library& library = tables.graph.library();
  add_root_motion(library.figure, attempt.motion.poses, attempt.fit.deformation.path, attempt.fit.lean);
  std::vector<FootCorrection> feet =
      plan_foot_lock(library.figure, attempt.motion.poses, attempt.motion.contacts, library.soles);
  return {agent.name,
          std::move(attempt.schedule),
          std::move(attempt.clock),
          std::move(attempt.fit.deformation.path),
          std::move(attempt.fit.lean),
          std::move(attempt.motion.contacts),
          std::move(feet),
          attempt.fit.strain,
          attempt.origin};
}

}  // namespace gambol::detail
