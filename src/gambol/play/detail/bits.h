#pragma once

// Whole numbers in as few bits as they need, lowest bit first.

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <utility>

namespace gambol::detail {

static_assert(std::endian::native == std::endian::little);

/// 0, -1, 1, -2... as 0, 1, 2, 3...
constexpr std::uint64_t zigzag(std::int64_t value) {
  return static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63);
}
constexpr std::int64_t unzigzag(std::uint64_t code) {
  return static_cast<std::int64_t>(code >> 1) ^ -static_cast<std::int64_t>(code & 1);
}

/// An exponential Golomb code spends `order` + 1 bits on the smallest numbers, and two more each time they double.
inline constexpr int kOrderBits = 4;

struct Golomb {
  int order = 0;
  std::size_t bits = SIZE_MAX;

  static constexpr int doublings(std::uint64_t value, int order) {
    return static_cast<int>(std::bit_width((value >> order) + 1)) - 1;
  }

  /// The order in which `values` take the fewest bits.
  static Golomb best_for(std::span<const std::uint64_t> values) {
    Golomb best;
    for (int order = 0; order < 1 << kOrderBits; ++order) {
      std::size_t bits = 0;
      for (const std::uint64_t value : values) bits += 2 * doublings(value, order) + order + 1;
      if (bits >= best.bits + values.size() / 2 && order > 0) break;
      if (bits < best.bits) best = {order, bits};
    }
    return best;
  }
};

class BitWriter {
 public:
  /// Up to 56 bits.
  void put(std::uint64_t value, int bits) {
    waiting_ |= (value & ((std::uint64_t{1} << bits) - 1)) << count_;
    for (count_ += bits; count_ >= 8; count_ -= 8, waiting_ >>= 8) bytes_ += static_cast<char>(waiting_);
  }
  /// A number below 2 to the 40th.
  void put_golomb(std::uint64_t value, int order) {
    const int doublings = Golomb::doublings(value, order);
    put(std::uint64_t{1} << doublings, doublings + 1);
    put(value + (std::uint64_t{1} << order), doublings + order);
  }
  [[nodiscard]] std::string finish() && {
    put(0, -count_ & 7);
    return std::move(bytes_);
  }

 private:
  std::string bytes_;
  std::uint64_t waiting_ = 0;
  int count_ = 0;
};

/// It checks nothing. Whoever reads unchecked bytes gives them `kPadding` more, and looks at `position` after each row.
class BitReader {
 public:
  static constexpr std::size_t kPadding = 72;

  explicit BitReader(const char* bytes, std::size_t position = 0) : bytes_(bytes), position_(position) {}

  [[nodiscard]] std::size_t position() const { return position_; }
  std::uint64_t take(int bits) {
    const std::uint64_t value = peek() & ((std::uint64_t{1} << bits) - 1);
    position_ += bits;
    return value;
  }
  std::uint64_t take_golomb(int order) {
    std::uint64_t word = peek();
    const int doublings = std::countr_zero(word | std::uint64_t{1} << 40), bits = doublings + order;
    position_ += doublings + 1;
    word = doublings <= 20 ? word >> (doublings + 1) : peek();
    position_ += bits;
    return (word & ((std::uint64_t{1} << bits) - 1)) + (((std::uint64_t{1} << doublings) - 1) << order);
  }

 private:
  [[nodiscard]] std::uint64_t peek() const {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes_ + position_ / 8, sizeof word);
    return word >> position_ % 8;
  }

  const char* bytes_;
  std::size_t position_;
};

}  // namespace gambol::detail
