#include "gambol/shot/detail/extras.h"

#include "gambol/shot/detail/brushes.h"
#include "gambol/shot/detail/plane.h"

namespace gambol::detail {
namespace {

constexpr double kStopping = 1.5;  // Seconds.
constexpr float kStraying = 0.9f;  // Metres. Sitting down or a kick moves the hips by less.

/// The constraint with which a walker stops at its end, or null.
Constraint* stop_of(Agent& agent) {
  const auto found = std::ranges::find_if(agent.constraints, [](const Constraint& constraint) {
    return std::holds_alternative<LabelRule>(constraint.rule) && place_in(constraint) != nullptr;
  });
  return found == agent.constraints.end() ? nullptr : &*found;
}

void hold_to_spot(Actor& actor, const Monitor& monitor) {
  float furthest = 0;
  for (int frame = 0; frame < actor.frames(); ++frame)
    furthest = std::max(furthest, (actor.place(frame) - actor.place(0)).norm());
  if (furthest < kStraying * actor.options.scale) return;
  Agent held = actor.agent;
  for (Constraint& constraint : held.constraints)
    if (auto* label = std::get_if<LabelRule>(&constraint.rule); label != nullptr && label->time)
      label->at = *place_in(held.constraints[0]);
  // Some actions go somewhere by their nature, as a fall does.
  if (Attempt attempt = actor.search(held, monitor); !attempt.fit.refusal) actor.attempt = std::move(attempt);
}

}  // namespace

void search_for_extra(Actor& actor, const Monitor& monitor) {
  const auto is_refused = [&] {
    actor.attempt = actor.search(actor.agent, monitor);
    return actor.attempt.fit.refusal.has_value();
  };
  Constraint* stop = stop_of(actor.agent);
  bool refused = is_refused();
  if (refused && stop != nullptr && actor.attempt.route) {
    const std::vector<Goal>& goals = actor.attempt.route->goals;
    // A pace that is kept to the very end leaves no time to stop.
    if (const auto paced = std::ranges::find_if(goals, &Goal::paced); paced != goals.end())
      std::get<LabelRule>(stop->rule).time = *paced->time + kStopping;
  }
  for (int tries = 0; tries < 2 && refused; ++tries) {
    ++actor.agent.seed;
    refused = is_refused();
  }
  if (refused && stop != nullptr) {
    stop->rule = PositionRule{*place_in(*stop)};
    if (!is_refused()) actor.attempt.fit.warning = {-1, "it can't stop at its end"};
  }
  const auto places =
      std::ranges::count_if(actor.agent.constraints, [](const Constraint& own) { return place_in(own) != nullptr; });
  if (!refused && places == 1) hold_to_spot(actor, monitor);
}

std::vector<CloseCall> standing_too_close(std::span<const Member> members, const std::vector<bool>& seen,
                                          float radius) {
  std::vector<CloseCall> calls;
  Buckets buckets(std::max(3 * radius, 0.1f));
  for (int member = 0; member < std::ssize(members); ++member) {
    if (members[member].shared < 0) continue;
    const Vec3& place = members[member].placement.position;
    buckets.near(on_ground(place), radius, [&](int other) {
      const Vec3 apart = members[other].placement.position - place;
      if (const float distance = on_ground(apart).norm();
          distance < radius - 1e-4f && std::abs(apart.y()) < kStorey && !(seen[member] && seen[other]))
        calls.push_back({members[other].agent.name, members[member].agent.name, 0, distance});
    });
    buckets.add(on_ground(place), member);
  }
  return calls;
}

}  // namespace gambol::detail
