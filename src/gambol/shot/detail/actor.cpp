#include "gambol/shot/detail/actor.h"

#include <fmt/core.h>

#include "gambol/shot/detail/detour.h"
#include "gambol/shot/detail/planning.h"
#include "gambol/shot/detail/remedy.h"

namespace gambol::detail {

Agent on_own_clock(Agent agent, double tempo) {
  const auto stretch = [&](std::optional<double>& time) { time = time ? std::optional(*time * tempo) : time; };
  for (Constraint& constraint : agent.constraints) {
    if (auto* time = time_slot(constraint)) stretch(*time);
    if (auto* pace = std::get_if<PaceRule>(&constraint.rule)) pace->speed /= tempo;
    if (auto* label = std::get_if<LabelRule>(&constraint.rule)) {
      stretch(label->from);
      stretch(label->to);
    }
  }
  return agent;
}

std::optional<double>* time_slot(Constraint& constraint) {
  return std::visit(
      [](auto& rule) -> std::optional<double>* {
        if constexpr (requires { rule.time; }) return &rule.time;
        return nullptr;
      },
      constraint.rule);
}

std::size_t open_with_a_place(Agent& agent) {
  std::vector<Constraint>& constraints = agent.constraints;
  auto first = std::ranges::find_if(constraints, [](const Constraint& own) { return place_in(own) != nullptr; });
  if (const auto* curve = first != constraints.end() ? std::get_if<CurveRule>(&first->rule) : nullptr)
    first = constraints.insert(first, {PositionRule{curve->points[0]}});
  return first - constraints.begin();
}

Vec2 Actor::place(int frame) const {
  frame = std::min(frame, frames() - 1);
  return tables != nullptr ? in_shot(attempt.fit.deformation.path[frame].position) : given[frame].position;
}

float Actor::sway(int frame) const {
  const Figure& figure = tables->graph.library().figure;
  return facing(figure.skeleton, figure.body, attempt.motion.poses[std::min(frame, frames() - 1)]);
}

Root Actor::hips(int frame) const {
  frame = std::min(frame, frames() - 1);
  return tables != nullptr ? Root{place(frame), attempt.fit.deformation.path[frame].heading + sway(frame)}
                           : given[frame];
}

std::vector<double> Actor::constraint_times() const {
  std::vector<double> times;
  std::size_t goal = 0;
  for (Constraint constraint : agent.constraints) {
    const auto* slot = time_slot(constraint);
    const auto* label = std::get_if<LabelRule>(&constraint.rule);
    std::optional<double> time = label != nullptr && label->to ? label->from.value_or(0)
                                 : slot != nullptr             ? *slot
                                                               : std::nullopt;
    if (const Vec3* at = place_in(constraint); at != nullptr && tables != nullptr) {
      const std::vector<Goal>& goals = attempt.route->goals;
      const auto is_there = [&](const Goal& own) {
        if (own.leap >= 0 && own.constraint == std::ssize(times) && !own.of_ground) return true;
        return own.at && !own.loose && (in_shot(*own.at) - on_ground(*at)).norm() < 0.02f &&
               (label == nullptr || own.label >= 0);
      };
      if (const auto found = std::find_if(goals.begin() + goal, goals.end(), is_there); found != goals.end()) {
        goal = found - goals.begin();
        time = time.value_or(attempt.fit.goal_frames[goal] / options.fps);
      }
    }
    times.push_back(time.value_or(times.empty() ? 0 : times.back()));
  }
  return times;
}

Attempt Actor::search(const Agent& trial, const Monitor& monitor) const {
  auto routed = obstacles != nullptr ? with_detours(trial, *obstacles) : trial;
  if (auto* refusal = std::get_if<Refusal>(&routed)) return {.fit = {.refusal = std::move(*refusal)}};
  const Agent& way = std::get<Agent>(routed);
  const Monitor quiet{.should_stop = monitor.should_stop};
  SolveOptions own = options;
  own.seed += trial.seed * 0x9E3779B97F4A7C15;
  const double tempo = trial.tempo.value_or(1);
  if (tempo == 1) return detail::attempt(*tables, way, own, quiet);

  // With the rate lowered as the times are raised, each frame on its clock is a frame of the shot.
  SolveOptions quicker = own;
  quicker.fps /= tempo;
  Attempt found = detail::attempt(*tables, on_own_clock(way, tempo), quicker, quiet);
  if (!found.fit.refusal) return found;
  found = detail::attempt(*tables, way, own, quiet);
  if (!found.fit.warning)
    found.fit.warning = {-1, fmt::format("it can't be done at tempo {:g}, and plays at 1", tempo)};
  return found;
}

void Actor::require_success(const Monitor& monitor) const {
  if (!attempt.fit.refusal) return;
  Refusal refusal = *attempt.fit.refusal;
  Actor by_beam{tables, {}, options, obstacles};
  by_beam.options.search = SearchMethod::Beam;
  const auto blame = [&](const Agent& trial) {
    monitor.progress("looking for a value that works", 0);
    return by_beam.search(trial, monitor).fit.refusal;
  };
  if (refusal.remedy.empty() && options.search == SearchMethod::Exact && !blame(agent))
    refusal.remedy = "use the beam search, which solves it";
  if (refusal.remedy.empty()) refusal.remedy = nearest_that_works(agent, refusal.constraint, blame);
  throw error_for(agent, refusal);
}

void Actor::warn(const Monitor& monitor) const {
  if (const auto& warning = attempt.fit.warning) monitor.warn(position_of(agent, warning->constraint), warning->cause);
  if (attempt.cut_short)
    monitor.warn(
        position_of(agent, -1),
        "the exact search kept the best that it found in its budget; a shorter window or lower density lets it finish");
}

void check(const SolveOptions& options) {
  if (options.beam_width < 16 || options.beam_width > 2000)
    throw Error(fmt::format("the beam's width is {}", options.beam_width), "give one from 16 to 2000");
  if (options.window < 2 * kSettleFrames || options.window > 600)
    throw Error(fmt::format("the window is {} frames", options.window), "give one from 20 to 600");
  if (!(options.fps >= 10 && options.fps <= 240) || !(options.scale > 0))
    throw Error(fmt::format("the rate is {:g} and the scale {:g}", options.fps, options.scale),
                "give 10 to 240 frames a second, and a positive scale");
}

}  // namespace gambol::detail
