#pragma once

// After Levastre, "Shape Analysis Driven Surface Correction" (SIGGRAPH 2016 Talks).

#include <limits>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gambol/rig/mesh.h"

namespace gambol {

/// One connected piece of a sculpt. It has a weight of its own, so a sculpt of both elbows serves either alone.
struct SculptPatch {
  std::vector<std::uint32_t> region;  ///< The vertices whose shape gives the weight, rising.
  std::vector<std::uint32_t> moved;   ///< Rising.
  std::vector<Vec3> offsets;          ///< Of each moved vertex, in the space of Correction::posed.
};

/// The stretch of a shot in which a correction acts, in seconds.
struct TimeSpan {
  double from = -std::numeric_limits<double>::infinity();
  double to = std::numeric_limits<double>::infinity();
  double fade = 0;  ///< It eases in over this long after `from`, and out before `to`.

  /// From 0 to 1.
  [[nodiscard]] float strength(double time) const;
};

struct Correction {
  std::string name;
  std::vector<Vec3> posed;  ///< The reference: every vertex of the uncorrected frame that was sculpted.
  std::vector<SculptPatch> patches;
  /// For a sculpt made on a corrected frame: the weights, by patch, of the corrections that were acting there.
  /// Its offsets are then only what it adds to them.
  std::map<std::string, std::vector<float>> made_on;
  bool mirrored = false;  ///< A mirror image, whose pose says nothing about the side that was sculpted.
  bool muted = false;     ///< As if it were not in the set.
  float scale = 1;
  TimeSpan span;

  /// The length of its longest offset.
  [[nodiscard]] float size() const;
};

/// The sculpts of one mesh, oldest first.
struct CorrectionSet {
  Mesh rest;  ///< Only its positions and faces count.
  std::vector<Correction> corrections;

  /// A missing one is an error that names the nearest.
  [[nodiscard]] const Correction& named(std::string_view name) const;
  [[nodiscard]] Correction& named(std::string_view name);
  /// Those that were sculpted on top of it keep only what they added.
  void remove(std::string_view name);
};

/// Throws unless every index, count and number in `set` is usable.
void validate(const CorrectionSet& set);

/// The positions and faces of several meshes as one, in order: the form in which a set holds a character.
[[nodiscard]] Mesh joined_surface(std::span<const Mesh> meshes);

}  // namespace gambol
