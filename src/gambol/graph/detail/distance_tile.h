#pragma once

#include <vector>

namespace gambol::detail {

// A tile of squared distances is a matrix product: |a - b|^2 is (-2a, |a|^2, 1) . (b, 1, |b|^2).
inline constexpr int kTileRows = 96;
inline constexpr int kTileColumns = 256;
inline constexpr int kPanelColumns = 32;

struct TileMinimum {
  int row;
  int column;
  float squared;
};

struct TileJob {
  int depth;                   ///< Numbers in a row or column.
  const float* rows;           ///< kTileRows of them, one after another.
  const float* columns;        ///< In panels of kPanelColumns, each stored number by number.
  const float* row_leeway;     ///< One per row.
  const float* column_leeway;  ///< One per column.
  float squared_limit;
  float* scratch;  ///< kTileRows * kTileColumns numbers, and 64 more.
};

/// Appends the local minima under the limit that are not on the tile's rim, with the best instruction set there is.
void find_tile_minima(const TileJob& job, std::vector<TileMinimum>& minima);

}  // namespace gambol::detail
