#pragma once

#include "gambol/shot/detail/actor.h"
#include "gambol/shot/relation.h"

namespace gambol::detail {

/// A relation, with its agents found among some actors.
struct Link {
  Relation relation;
  int number = 0;  ///< In the shot's list.
  int a = 0;
  int b = -1;

  [[nodiscard]] FilePosition position() const;
};

/// One of an actor's constraints, which a relation names.
struct Event {
  int actor = 0;
  int constraint = 0;

  auto operator<=>(const Event&) const = default;
};

/// Whether a constraint is an action that only a relation can give a time.
[[nodiscard]] bool is_unscheduled(const Constraint& constraint);

/// The events that a link names: one for a moment, a's and b's for a sync, and two for each agent of a duration.
/// An action that an agent lacks is added to the end of its constraints.
[[nodiscard]] std::vector<Event> events_of(const Link& link, std::span<Actor> actors);

/// Gives every event a time on a frame, such that syncs and durations hold. All agents' time lines are warped in one
/// least-squares system, after Kim, Hyun, Kim and Lee (2009), from the times in `natural`, which are by constraint.
void agree_times(std::span<Actor> actors, std::span<const Link> links, std::span<const std::vector<Event>> events,
                 std::span<const std::vector<double>> natural);

/// When an event happens, if its constraint says.
[[nodiscard]] std::optional<double> time_of(const Actor& actor, int constraint);

}  // namespace gambol::detail
