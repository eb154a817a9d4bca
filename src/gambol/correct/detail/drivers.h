#pragma once

#include <optional>

#include "gambol/correct/corrector.h"
#include "gambol/correct/detail/local_offsets.h"
#include "gambol/correct/detail/weight_function.h"

namespace gambol::detail {

/// One patch of a correction, ready to be evaluated.
struct Driver {
  int correction;
  int patch;
  float scale;
  TimeSpan span;
  std::vector<int> region;  ///< Points, as are `moved`.
  std::vector<int> moved;
  std::vector<Vec3> offsets;                ///< On the last shape. Until the first, as sculpted.
  std::vector<std::pair<int, int>> copies;  ///< A place in `moved`, and another vertex of that point.
  Likeness likeness;
  Look look;  ///< Of the last shape. Until the first, of its own reference.
  WeightFunction function;
  std::optional<LocalOffsets> local;  ///< None if nothing was moved: the patch only keeps others out of its pose.
  float fitted = 0;                   ///< The function's value on the last shape.
  float weight = 0;                   ///< What is left of it, after spans and drivers that take its place.
};

/// Where `winner` acts, it takes the place of `share` of `loser`.
struct Takeover {
  int loser;
  int winner;
  float share;
};

/// The patches of a set's unmuted corrections, each fitted to the references of all.
struct Drivers {
  Drivers(const CorrectionSet& set, const WeldedMesh& mesh);

  /// Sets each driver's look and weights.
  void weigh(std::span<const Vec3> shape, const FrameOptions& options);
  /// Weighs, and adds the offsets to `shape`.
  void apply(std::span<Vec3> shape, const FrameOptions& options);

  std::vector<Driver> all;
  std::vector<Takeover> takeovers;
  std::vector<Contradiction> contradictions;
};

/// Fits every driver's function, and finds the takeovers and contradictions.
void fit_references(Drivers& drivers, const CorrectionSet& set);

}  // namespace gambol::detail
