#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "gambol/graph/library_files.h"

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

/// Motion with a label throughout a span; or the peak of such an action at a place, a time or both.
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
  std::string name;       ///< Optional, for messages.
  std::vector<Vec3> via;  ///< Points that are passed closely on the way to its place, as round an obstacle.
};

/// "position [4, 0, 2] at 6 s", with the constraint's name before it if it has one.
[[nodiscard]] std::string describe(const Constraint& constraint);

struct Agent {
  std::string name;
  std::vector<Constraint> constraints;  ///< In the order in which they happen.
};

struct Shot {
  std::filesystem::path file;  ///< For messages.
  double fps = 30;
  std::uint64_t seed = 1;
  LibrarySpec library;
  float density = 1;
  std::filesystem::path character;  ///< Empty for the mannequin.
  std::filesystem::path joint_map;  ///< For a character whose joints can't be told by name or shape.
  std::vector<Agent> agents;
};

/// Reads a shot file. Paths in it come back relative to the working folder.
[[nodiscard]] Shot read_shot(const std::filesystem::path& file);

}  // namespace gambol
