#pragma once

#include <functional>
#include <memory>

#include "gambol/shot/agent.h"
#include "gambol/shot/detail/guide.h"

namespace gambol::detail {

struct Profile;

/// Something that happens on one frame. Lengths are in the library's units.
struct Goal {
  std::optional<Vec2> at;
  std::optional<double> time;
  std::optional<float> facing;
  int label = -1;
  bool paced = false;   ///< Its time comes from a pace, which is to be kept up all the way.
  bool loose = false;   ///< A point inside a curve, which is passed closely and not exactly.
  float along = 0;      ///< On the guide. A goal with no place has that of the next one that has.
  int constraint = -1;  ///< To blame, if the goal can't be met.
  int facing_constraint = -1;
  float height = 0;        ///< Of its place, which chooses between floors.
  bool of_ground = false;  ///< The ground or a leg's length asks for it, and no constraint.
  int leap = -1;           ///< In Profile::leaps, for a jump that takes the agent over something.
};

struct LabelSpan {
  double from = 0;
  double to = 0;
  int label = 0;
  int constraint = 0;
  bool stands = false;  ///< Its motion goes nowhere, as idling or waving does.
  double lead = 0;      ///< Seconds before and after it in which the agent gets into its posture, and out of it.
  double tail = 0;
};

/// Frames to spare in a passage to or from a posture: the way to its clip, and time to settle in it.
inline constexpr int kPassageMargin = 20;

/// What a route needs to know of the motion that will follow it.
struct Repertoire {
  std::vector<std::string> labels;     ///< By number. Those that can't be had are empty.
  std::vector<std::string> off_level;  ///< Those that only uneven ground has.
  std::uint64_t actions = 0;           ///< A bit for each label that marks actions.
  std::uint64_t stands = 0;            ///< And for each whose motion goes nowhere.
  /// By label, and then by a label that goes nowhere: the fewest frames from the one to the other.
  std::vector<std::vector<int>> passages;
  std::vector<std::uint64_t> together;  ///< By a label that goes nowhere: those that some frame has with it.
  float usual_speed = 1.2f;
  float top_speed = INFINITY;
  bool searches = true;  ///< False for one clip as it is, whose timing no route can change.

  /// Whether a label lasts and goes nowhere, and is not plain standing.
  [[nodiscard]] bool is_posture(int label) const { return label > 0 && (stands >> label & 1) != 0; }
};

/// Holds one moment of a motion to a distance along the guide, so that a foot lands on its tread.
struct Footstep {
  Vec2 unbent;  ///< Where the root is then on the path as spliced, which no retiming changes.
  float along = 0;
};

/// An agent's constraints as goals in order, spans of labels, and a guide through the places.
struct Route {
  std::vector<Goal> goals;
  std::vector<LabelSpan> spans;
  Guide guide;
  double least_duration = 0;
  Vec2 origin = Vec2::Zero();              ///< Where in the shot, in metres, the places are measured from.
  std::shared_ptr<const Profile> profile;  ///< Null with no ground.
  std::vector<Footstep> footsteps;         ///< Of one search's walk, in order.

  /// Seconds from `from` to `to` in which the agent is told to stand.
  [[nodiscard]] double standing_time(double from, double to) const;
  /// The distance between two points of the guide, with stairs counted by their time at `speed`.
  [[nodiscard]] float effort(float from, float to, float speed) const;
  /// The last time that any constraint names.
  [[nodiscard]] double last_time() const;
};

/// Why an agent can't do as it is told.
struct Refusal {
  int constraint = -1;
  std::string cause;
  std::string remedy;  ///< Empty where another time or place may do, and is to be searched for.
};

/// Gives a route that has its guide a profile. It may change the goals that ask for jumps.
using GroundSurvey = std::function<std::optional<Refusal>(Route& route, std::span<Goal> goals)>;

/// `scale` is metres of the shot per unit of the library.
[[nodiscard]] std::variant<Route, Refusal> plan_route(const Agent& agent, const Repertoire& repertoire, float scale,
                                                      const GroundSurvey& survey = {});

/// The place that a constraint ends at, or null.
[[nodiscard]] const Vec3* place_in(const Constraint& constraint);

/// The error for a refusal, placed at its agent and constraint.
[[nodiscard]] Error error_for(const Agent& agent, const Refusal& refusal);
[[nodiscard]] FilePosition position_of(const Agent& agent, int constraint);

}  // namespace gambol::detail
