#include "gambol/shot/bend.h"

#include <fmt/core.h>

#include "gambol/edit/detail/level.h"
#include "gambol/edit/detail/whole_clip.h"
#include "gambol/edit/glitches.h"
#include "gambol/edit/trim.h"
#include "gambol/shot/detail/fit.h"

namespace gambol {
namespace {

detail::Route route_for(const Agent& agent) {
  for (int index = 0; index < std::ssize(agent.constraints); ++index)
    if (const auto& rule = agent.constraints[index].rule;
        std::holds_alternative<LabelRule>(rule) || std::holds_alternative<PaceRule>(rule))
      throw detail::error_for(agent, {index, "bending one clip changes neither what it does nor when",
                                      "remove this, or use `gambol solve`"});
  auto planned = detail::plan_route(agent, {.searches = false}, 1);
  if (auto* refusal = std::get_if<detail::Refusal>(&planned)) {
    if (refusal->remedy.empty()) refusal->remedy = "give it another time";
    throw detail::error_for(agent, *refusal);
  }
  return std::get<detail::Route>(std::move(planned));
}

std::vector<detail::Passing> passings_for(const detail::Route& route, const Agent& agent, const Frames& frames) {
  std::vector<detail::Passing> passings;
  for (const detail::Goal& goal : route.goals) {
    const int frame = goal.time ? static_cast<int>(std::lround(*goal.time * frames.fps())) : -1;
    if (frame >= frames.size())
      throw detail::error_for(agent, {goal.constraint, "the clip has ended by then",
                                      fmt::format("the latest time that works is {:.2f} s",
                                                  std::floor((frames.size() - 1) / frames.fps() * 100) / 100)});
    passings.push_back({frame, goal.along});
  }
  for (std::size_t goal = passings.size(); goal-- > 0;)
    if (route.goals[goal].at) {
      if (passings[goal].frame < 0) passings[goal].frame = frames.size() - 1;
      break;
    }
  return passings;
}

}  // namespace

Clip bend_clip(const Skeleton& skeleton, const Clip& clip, const Agent& agent, const Monitor& monitor) {
  const detail::Route route = route_for(agent);
  const Figure figure(skeleton);
  if (clip.duration() * clip.fps < 3)
    throw Error("clip \"" + clip.name + "\" is a pose and not a motion", "use a clip that travels");
  const Clip performed = trim(clip, performance_start(figure, clip), clip.end());
  detail::Spliced motion{detail::every_frame(skeleton, performed)};
  Frames& frames = motion.poses;

  const FootPaths captured = trace_feet(figure, frames);
  motion.contacts = find_contacts(captured);
  const float toe_height =
      std::clamp(find_sole_heights(captured, motion.contacts).toe, 0.01f * figure.size, 0.1f * figure.size);
  const detail::Floor floor = detail::find_floor(captured, motion.contacts, toe_height);
  for (int frame = 0; frame < frames.size(); ++frame) move_hips(figure, frames[frame], floor.to_level);
  const SoleHeights soles = find_sole_heights(trace_feet(figure, frames), motion.contacts);
  motion.path = remove_root_motion(figure, frames);
  for (int frame = 0; frame < frames.size(); ++frame) {
    const float speed =
        (motion.path[frame].position - motion.path[std::max(frame - 1, 0)].position).norm() * captured.fps;
    motion.stiffness.push_back(detail::path_stiffness(motion.contacts[frame], speed / figure.size, false));
  }

  const detail::Fit fit = detail::fit_to_route(figure, motion, route, passings_for(route, agent, frames));
  if (const auto& strain = fit.refusal ? fit.refusal : fit.warning)
    monitor.warn(detail::position_of(agent, strain->constraint), strain->cause);
  add_root_motion(figure, frames, fit.deformation.path, fit.lean);
  lock_feet(figure, frames, motion.contacts, soles);
  return detail::with_frames(skeleton, performed, frames);
}

}  // namespace gambol
