#pragma once

// Tables of whole numbers, one row for each of some frames, that are read where they lie, still packed.

#include <array>
#include <vector>

#include "gambol/play/detail/bits.h"

namespace gambol::detail {

/// A frame, and values on it.
template <int kWidth>
using Row = std::array<std::int32_t, kWidth>;

inline constexpr std::int32_t kLargestValue = 1 << 30;

/// Writes rows whose frames rise. Each column is stored as it is, as steps, or as changes of slope: whichever is least.
template <int kWidth>
void put_series(BitWriter& bits, std::span<const Row<kWidth>> rows);

/// The two last rows up to a frame, and the two after it. Where there are fewer, the nearest is repeated.
template <int kWidth>
using Window = std::array<Row<kWidth>, 4>;

template <int kWidth>
class Series {
 public:
  Series() = default;
  /// Checks one series that ends within `end` bits, and adds to `marks` the places at which reading can resume.
  Series(BitReader& bits, std::size_t end, std::vector<std::int32_t>& marks);

  [[nodiscard]] bool empty() const { return rows_ == 0; }
  [[nodiscard]] Window<kWidth> round(int frame, const char* bytes, std::span<const std::int32_t> marks) const;

 private:
  [[nodiscard]] std::array<std::int64_t, kWidth> next(BitReader& bits, const Row<kWidth>& older,
                                                      const Row<kWidth>& last) const;

  std::uint32_t rows_ = 0;
  std::uint32_t start_ = 0;  ///< In bits.
  std::uint32_t first_mark_ = 0;
  std::array<std::uint8_t, kWidth> orders_{};
  std::array<std::uint8_t, kWidth> degrees_{};
};

}  // namespace gambol::detail
