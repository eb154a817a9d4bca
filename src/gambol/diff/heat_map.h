#pragma once

#include <vector>

#include "gambol/diff/compare.h"

namespace gambol {

/// How much each joint differs over a clip, for drawing. Values are in the units of DifferingSpan::max.
struct HeatMap {
  struct Cell {
    /// By Channel: the largest difference within the column, so that a change of one frame is never lost.
    std::array<float, 4> channels{};
    /// Metres between the joint's two places in the world in the middle of the column, whatever the cause.
    float displacement = 0;
  };

  double from = 0;  ///< On the later time line. The columns divide it evenly.
  double to = 0;
  std::vector<std::vector<Cell>> joints;  ///< By later joint, then by column. A joint that was added has none.
};

/// For a clip of `comparison` that both revisions have, along its alignment.
[[nodiscard]] HeatMap heat_map(const Character& before, const Character& after, const Comparison& comparison,
                               const ClipComparison& clip, int columns = 256);

}  // namespace gambol
