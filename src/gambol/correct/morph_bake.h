#pragma once

#include "gambol/correct/corrected_shot.h"

namespace gambol {

struct MorphBakeOptions {
  /// The error to stay within, in metres. If not given, 1% of the longest offset.
  std::optional<float> tolerance;
  int most_targets = 200;  ///< To add to any one mesh. It wins over the tolerance.
};

struct MorphBake {
  Character character;
  int targets = 0;  ///< That were added.
  float tolerance = 0;
  /// The greatest distance between a vertex of `character`, played on each frame, and the corrected frame.
  float error = 0;
  float mean_error = 0;  ///< The root mean square, over the vertices that were baked.
};

/// Turns corrections into morph targets, whose weights stay from 0 to 1 so that any engine plays them. A character
/// keeps its skeleton, skin and own targets; `shots` are then any of its clips, and those left out stay uncorrected. A
/// cache or sequence, of which there can be only one, has all its motion baked.
[[nodiscard]] MorphBake bake_to_morphs(std::span<const CorrectedShot> shots, const MorphBakeOptions& options = {},
                                       const Monitor& monitor = {});

}  // namespace gambol
