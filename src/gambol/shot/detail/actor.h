#pragma once

#include "gambol/shot/detail/attempt.h"

namespace gambol::detail {

class Obstacles;

/// An agent while a shot is being solved: all that it takes to search for its motion, and the motion found so far.
struct Actor {
  const Tables* tables = nullptr;  ///< Null for one whose motion is given, as a locked agent's is.
  Agent agent;
  SolveOptions options;
  const Obstacles* obstacles = nullptr;
  Attempt attempt;
  RootPath given;         ///< Its hips in the shot, if its motion is given.
  float level = 0;        ///< The height at which it is played, in a shot with no ground.
  bool may_wait = false;  ///< Whether all its times may be put off, to let others by.

  [[nodiscard]] int frames() const {
    return static_cast<int>(tables != nullptr ? attempt.fit.deformation.path.size() : given.size());
  }
  [[nodiscard]] int frame_at(double time) const { return static_cast<int>(std::lround(time * options.fps)); }
  [[nodiscard]] Vec2 in_shot(const Vec2& place) const { return attempt.origin + place * options.scale; }
  [[nodiscard]] Vec2 in_library(const Vec2& place) const { return (place - attempt.origin) / options.scale; }
  /// Where it is in the shot. The last frame is held.
  [[nodiscard]] Vec2 place(int frame) const;
  /// How far its hips are turned from its root's heading. The last frame is held.
  [[nodiscard]] float sway(int frame) const;
  /// Its place, and the way that its hips face.
  [[nodiscard]] Root hips(int frame) const;
  /// When it meets each of its constraints, in seconds. A span counts from its start.
  [[nodiscard]] std::vector<double> constraint_times() const;

  /// The motion for some constraints: round the obstacles, and at the agent's tempo if that can be done.
  [[nodiscard]] Attempt search(const Agent& trial, const Monitor& monitor) const;
  /// Throws if `attempt` was refused, with the nearest value that works.
  void require_success(const Monitor& monitor) const;
  /// Warns of whatever had to be strained.
  void warn(const Monitor& monitor) const;
};

/// Gives an agent that starts on a curve that start as a place of its own. Returns its first constraint with a place.
std::size_t open_with_a_place(Agent& agent);

/// Throws unless every option is in range.
void check(const SolveOptions& options);

/// The time that a constraint's rule can have, or null.
[[nodiscard]] std::optional<double>* time_slot(Constraint& constraint);

}  // namespace gambol::detail
