#include "gambol/graph/detail/distance_tile.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gambol/graph/detail/distance_tile.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gambol::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kPanelColumns / 2>;
using Vector = hn::Vec<Floats>;
constexpr int kBlockRows = 6;  // Six rows by two vectors fill the registers of AVX2.

HWY_INLINE void accumulate(float number, Vector left, Vector right, Vector& left_sum, Vector& right_sum) {
  const Vector spread = hn::Set(Floats(), number);
  left_sum = hn::MulAdd(spread, left, left_sum);
  right_sum = hn::MulAdd(spread, right, right_sum);
}

HWY_INLINE void store(const TileJob& job, int row, int column, Vector left_sum, Vector right_sum) {
  const Floats tag;
  const int lanes = static_cast<int>(hn::Lanes(tag));
  const Vector own = hn::Set(tag, job.row_leeway[row]);
  const Vector left = hn::Add(own, hn::LoadU(tag, job.column_leeway + column));
  const Vector right = hn::Add(own, hn::LoadU(tag, job.column_leeway + column + lanes));
  float* out = job.scratch + row * kTileColumns + column;
  hn::StoreU(hn::Div(left_sum, hn::Mul(left, left)), tag, out);
  hn::StoreU(hn::Div(right_sum, hn::Mul(right, right)), tag, out + lanes);
}

void fill_tile(const TileJob job) {
  const Floats tag;
  const int lanes = static_cast<int>(hn::Lanes(tag)), depth = job.depth;
  for (int column = 0; column < kTileColumns; column += 2 * lanes) {
    const float* panel = job.columns + column / kPanelColumns * kPanelColumns * depth + column % kPanelColumns;
    for (int row = 0; row < kTileRows; row += kBlockRows) {
      // Named one by one, because vectors of unknown size cannot be in an array.
      Vector l0 = hn::Zero(tag), l1 = l0, l2 = l0, l3 = l0, l4 = l0, l5 = l0;
      Vector r0 = l0, r1 = l0, r2 = l0, r3 = l0, r4 = l0, r5 = l0;
      const float* numbers = job.rows + row * depth;
      for (int at = 0; at < depth; ++at, ++numbers) {
        const Vector left = hn::LoadU(tag, panel + at * kPanelColumns);
        const Vector right = hn::LoadU(tag, panel + at * kPanelColumns + lanes);
        accumulate(numbers[0], left, right, l0, r0);
        accumulate(numbers[depth], left, right, l1, r1);
        accumulate(numbers[2 * depth], left, right, l2, r2);
        accumulate(numbers[3 * depth], left, right, l3, r3);
        accumulate(numbers[4 * depth], left, right, l4, r4);
        accumulate(numbers[5 * depth], left, right, l5, r5);
      }
      store(job, row, column, l0, r0);
      store(job, row + 1, column, l1, r1);
      store(job, row + 2, column, l2, r2);
      store(job, row + 3, column, l3, r3);
      store(job, row + 4, column, l4, r4);
      store(job, row + 5, column, l5, r5);
    }
  }
}

void tile_minima(const TileJob& job, std::vector<TileMinimum>& minima) {
  fill_tile(job);
  const Floats tag;
  const int lanes = static_cast<int>(hn::Lanes(tag));
  const Vector limit = hn::Set(tag, job.squared_limit);
  for (int row = 1; row < kTileRows - 1; ++row)
    for (int column = 1; column < kTileColumns - 1; column += lanes) {
      const float* here = job.scratch + row * kTileColumns + column;
      Vector least = hn::Min(limit, hn::Min(hn::LoadU(tag, here - 1), hn::LoadU(tag, here + 1)));
      for (const float* next : {here - kTileColumns, here + kTileColumns})
        least =
            hn::Min(hn::Min(least, hn::LoadU(tag, next)), hn::Min(hn::LoadU(tag, next - 1), hn::LoadU(tag, next + 1)));
      std::uint8_t bytes[8] = {};
      hn::StoreMaskBits(tag, hn::Le(hn::LoadU(tag, here), least), bytes);
      for (unsigned found = bytes[0] | bytes[1] << 8; found != 0; found &= found - 1)
        if (const int lane = static_cast<int>(hwy::Num0BitsBelowLS1Bit_Nonzero32(found));
            column + lane < kTileColumns - 1)
          minima.push_back({row, column + lane, here[lane]});
    }
}

}  // namespace gambol::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gambol::detail {

HWY_EXPORT(tile_minima);

void find_tile_minima(const TileJob& job, std::vector<TileMinimum>& minima) {
  HWY_DYNAMIC_DISPATCH(tile_minima)(job, minima);
}

}  // namespace gambol::detail
#endif
