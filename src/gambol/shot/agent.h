#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "gambol/core/error.h"
#include "gambol/core/math.h"

namespace gambol {

// Places are in metres. Their heights only choose between the floors of a ground.
// Times are seconds from the start of the shot.

/// The hips pass over `at`. Without a time, the solver picks the frame.
struct PositionRule {
  Vec3 at = Vec3::Zero();
  std::optional<double> time;
};

/// The hips face this way. Without a time, they do so at the place listed before.
struct DirectionRule {
  Vec3 facing = Vec3::UnitZ();
  std::optional<double> time;
};

/// Motion with a label throughout a span; or the peak of such an action at a place, a time or both. With none of
/// these, a relation gives the peak its time.
struct LabelRule {
  std::string label;
  std::optional<double> from;
  std::optional<double> to;
  std::optional<Vec3> at;
  std::optional<double> time;
};

/// The hips follow a smooth curve through these points closely. `time` is when they reach its end.
struct CurveRule {
  std::vector<Vec3> points;
  std::optional<double> time;
};

/// The speed, in metres per second, towards the places listed after this that have no time to decide it.
struct PaceRule {
  double speed = 1;
};

struct Constraint {
  std::variant<PositionRule, DirectionRule, LabelRule, CurveRule, PaceRule> rule;
  std::string name;       ///< Optional, for messages and for relations to name.
  std::vector<Vec3> via;  ///< Points that are passed closely on the way to its place, as round an obstacle.
};

/// "position [4, 0, 2] at 6 s", with the constraint's name before it if it has one.
[[nodiscard]] std::string describe(const Constraint& constraint);

struct Agent {
  std::string name;
  std::vector<Constraint> constraints;  ///< In the order in which they happen.
  // What is not given is the crowd's, for an agent of one, and else the shot's first or 1.
  std::optional<int> library;    ///< In Shot::libraries.
  std::optional<int> character;  ///< In Shot::characters.
  std::optional<float> size;     ///< Multiplies the character's own.
  std::optional<float> tempo;    ///< The speed at which its clips are played. Its constraints keep their times.
  std::uint64_t seed = 0;        ///< Another number is another choice between equally good motions.
  bool gives_way = true;         ///< If not, it keeps its motion and the others go round it.
  std::filesystem::path locked;  ///< A take from which it is copied as it is.
};

}  // namespace gambol
