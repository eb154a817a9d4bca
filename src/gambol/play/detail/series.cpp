#include "gambol/play/detail/series.h"

#include <algorithm>

#include "gambol/core/error.h"

namespace gambol::detail {
namespace {

constexpr std::uint32_t kRowsPerMark = 16;
constexpr int kCountOrder = 2, kDegreeBits = 2;
constexpr std::int32_t kLastFrame = 1 << 24;

/// What stands before the first row.
template <int kWidth>
constexpr Row<kWidth> kOpening = {-1};

template <std::size_t kWidth>
[[gnu::always_inline]] inline std::int64_t expected(int degree, int column,
                                                    const std::array<std::int32_t, kWidth>& older,
                                                    const std::array<std::int32_t, kWidth>& last, std::int64_t frame) {
  if (degree == 0) return 0;
  if (degree == 1 || older[0] < 0) return last[column];
  const std::int64_t onward = (std::int64_t{last[column]} - older[column]) * (frame - last[0]) / (last[0] - older[0]);
  return std::clamp<std::int64_t>(last[column] + onward, -kLargestValue, kLargestValue);
}

template <int kWidth>
std::vector<std::uint64_t> surprises(std::span<const Row<kWidth>> rows, int column, int degree) {
  std::vector<std::uint64_t> codes;
  codes.reserve(rows.size());
  Row<kWidth> older = kOpening<kWidth>, last = older;
  for (const Row<kWidth>& row : rows) {
    codes.push_back(column == 0 ? row[0] - last[0] - 1
                                : zigzag(row[column] - expected(degree, column, older, last, row[0])));
    older = std::exchange(last, row);
  }
  return codes;
}

[[noreturn]] void damaged() { throw Error("a motion's curves are damaged", "solve or copy the take again"); }

}  // namespace

template <int kWidth>
void put_series(BitWriter& bits, std::span<const Row<kWidth>> rows) {
  bits.put_golomb(rows.size(), kCountOrder);
  if (rows.empty()) return;
  std::array<std::vector<std::uint64_t>, kWidth> columns;
  std::array<Golomb, kWidth> codes;
  for (int column = 0; column < kWidth; ++column) {
    int best = 0;
    for (int degree = 0; degree < (column == 0 ? 1 : 3); ++degree) {
      std::vector<std::uint64_t> values = surprises<kWidth>(rows, column, degree);
      const Golomb code = Golomb::best_for(values);
      if (code.bits >= codes[column].bits) continue;
      best = degree;
      codes[column] = code;
      columns[column] = std::move(values);
    }
    bits.put(codes[column].order, kOrderBits);
    if (column > 0) bits.put(best, kDegreeBits);
  }
  for (std::size_t row = 0; row < rows.size(); ++row)
    for (int column = 0; column < kWidth; ++column) bits.put_golomb(columns[column][row], codes[column].order);
}

template <int kWidth>
[[gnu::always_inline]] inline std::array<std::int64_t, kWidth> Series<kWidth>::next(BitReader& bits,
                                                                                    const Row<kWidth>& older,
                                                                                    const Row<kWidth>& last) const {
  std::array<std::int64_t, kWidth> row{};
  row[0] =
      last[0] + 1 + static_cast<std::int64_t>(std::min<std::uint64_t>(bits.take_golomb(orders_[0]), kLargestValue));
  for (int column = 1; column < kWidth; ++column)
    row[column] = expected(degrees_[column], column, older, last, row[0]) + unzigzag(bits.take_golomb(orders_[column]));
  return row;
}

template <int kWidth>
Series<kWidth>::Series(BitReader& bits, std::size_t end, std::vector<std::int32_t>& marks) {
  const std::uint64_t count = bits.take_golomb(kCountOrder);
  if (bits.position() > end || count > end || end > kLargestValue) damaged();
  for (int column = 0; column < kWidth && count > 0; ++column) {
    orders_[column] = static_cast<std::uint8_t>(bits.take(kOrderBits));
    if (column > 0) degrees_[column] = static_cast<std::uint8_t>(bits.take(kDegreeBits));
  }
  rows_ = static_cast<std::uint32_t>(count);
  start_ = static_cast<std::uint32_t>(bits.position());
  first_mark_ = static_cast<std::uint32_t>(marks.size());
  Row<kWidth> older = kOpening<kWidth>, last = older;
  for (std::uint32_t index = 0; index < rows_; ++index) {
    if (index > 0 && index % kRowsPerMark == 0) {
      marks.insert(marks.end(), last.begin(), last.end());
      marks.insert(marks.end(), older.begin(), older.end());
      marks.push_back(static_cast<std::int32_t>(bits.position()));
    }
    const auto row = next(bits, older, last);
    if (bits.position() > end || row[0] > kLastFrame ||
        std::ranges::any_of(row, [](std::int64_t value) { return std::abs(value) > kLargestValue; }))
      damaged();
    older = last;
    for (int column = 0; column < kWidth; ++column) last[column] = static_cast<std::int32_t>(row[column]);
  }
}

template <int kWidth>
Window<kWidth> Series<kWidth>::round(int frame, const char* bytes, std::span<const std::int32_t> marks) const {
  constexpr std::size_t kMarkSize = 2 * kWidth + 1;
  const std::int32_t* own = marks.data() + first_mark_;
  std::uint32_t passed = 0;
  for (std::uint32_t most = (rows_ - 1) / kRowsPerMark; passed < most;) {
    const std::uint32_t middle = (passed + most) / 2;
    own[middle * kMarkSize] <= frame ? passed = middle + 1 : most = middle;
  }
  Row<kWidth> older = kOpening<kWidth>, last = older;
  std::size_t position = start_;
  if (passed > 0) {
    const std::int32_t* mark = own + (passed - 1) * kMarkSize;
    std::copy_n(mark, kWidth, last.begin());
    std::copy_n(mark + kWidth, kWidth, older.begin());
    position = mark[kMarkSize - 1];
  }
  BitReader bits(bytes, position);
  std::uint32_t index = passed * kRowsPerMark;
  Window<kWidth> window = {older, last, last, last};
  for (int beyond = 0; beyond < 2 && index < rows_; ++index) {
    const auto row = next(bits, older, last);
    older = last;
    for (int column = 0; column < kWidth; ++column) last[column] = static_cast<std::int32_t>(row[column]);
    if (last[0] <= frame) {
      window = {older, last, last, last};
    } else {
      window[2 + beyond++] = last;
      window[3] = last;
    }
  }
  if (window[1][0] < 0) window[1] = window[2];
  if (window[0][0] < 0) window[0] = window[1];
  return window;
}

template void put_series<2>(BitWriter&, std::span<const Row<2>>);
template void put_series<3>(BitWriter&, std::span<const Row<3>>);
template void put_series<4>(BitWriter&, std::span<const Row<4>>);
template class Series<2>;
template class Series<3>;
template class Series<4>;

}  // namespace gambol::detail
