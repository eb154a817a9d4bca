#pragma once

#include <optional>
#include <string>
#include <variant>

#include "gambol/core/math.h"

namespace gambol {

// An event is one of an agent's constraints, given by its name or else by its label. It happens when the agent passes
// its place or peaks in its action. "start" and "end" are the agent's first and last place.

/// When a relation in space holds: at `time`, from `time` to `until`, or at an event of `a`, else of `b`.
struct Moment {
  std::optional<double> time;
  std::optional<double> until;
  std::string event;
};

/// b's hips less a's, on the ground plane.
struct OffsetRelation {
  enum class Axes { World, OfA, OfB };

  Moment when;
  Vec3 offset = Vec3::Zero();
  Axes axes = Axes::World;  ///< In an agent's own, +Z is the way that its hips face and +X is its left.
};

/// a's hips face b.
struct FacingRelation {
  Moment when;
  bool mutual = true;
};

/// b's event happens `delay` seconds after a's. An agent with no such event is given the action of that name.
struct SyncRelation {
  std::string a_event;
  std::string b_event;
  double delay = 0;
};

/// a takes `seconds` from one event to another; or, with no `seconds`, as long as b takes between two of its own.
struct DurationRelation {
  std::string from = "start";
  std::string to = "end";
  std::optional<double> seconds;
  std::string b_from = "start";
  std::string b_to = "end";
};

struct Relation {
  std::string a;
  std::string b;  ///< Empty for a duration in seconds.
  std::variant<OffsetRelation, FacingRelation, SyncRelation, DurationRelation> rule;
};

}  // namespace gambol
