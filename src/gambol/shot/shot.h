#pragma once

#include "gambol/graph/library_files.h"
#include "gambol/shot/crowd.h"
#include "gambol/shot/relation.h"

namespace gambol {

struct ShotLibrary {
  LibrarySpec spec;
  float density = 1;
  std::string place = "library";  ///< Where it was written, for messages.
};

struct ShotCharacter {
  std::filesystem::path file;       ///< Empty for the mannequin.
  std::filesystem::path joint_map;  ///< For a character whose joints can't be told by name or shape.

  bool operator==(const ShotCharacter&) const = default;
};

/// Something that paths go round, whatever their height.
struct Obstacle {
  std::vector<Vec3> points;       ///< One for a post, more for a wall along them or the corners of an area.
  bool closed = false;            ///< Whether they go round an area.
  float radius = 0;               ///< Of the post; half the thickness of the wall.
  float height = 2;               ///< Only for drawing it.
  std::optional<MeshParts> mesh;  ///< In place of the rest: what stands in the lowest 2 m of these meshes.
};

struct Shot {
  std::filesystem::path file;  ///< For messages.
  double fps = 30;
  std::uint64_t seed = 1;
  /// The first of each is for the agents that name no other.
  std::vector<ShotLibrary> libraries = {{}};
  std::vector<ShotCharacter> characters = {{}};
  std::optional<MeshParts> ground;
  std::vector<Obstacle> obstacles;
  std::vector<MeshParts> scenery;  ///< Only shown: agents neither stand on it nor go round it.
  float clearance = 0.35f;         ///< Metres that hips keep from obstacles.
  float avoid = 0;                 ///< Metres that agents' hips keep from each other. 0 lets them pass through.
  /// One with the name of a crowd's agent takes its place. If it has no constraints, it keeps that agent's.
  std::vector<Agent> agents;
  std::vector<Relation> relations;
  std::vector<Crowd> crowds;
  std::vector<std::filesystem::path> tables;  ///< The files that its points and constraints were read from.
};

/// Reads a shot file. Paths in it come back relative to the working folder.
[[nodiscard]] Shot read_shot(const std::filesystem::path& file);

}  // namespace gambol
