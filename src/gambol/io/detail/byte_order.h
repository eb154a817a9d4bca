#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace gambol::detail {

/// The four-byte number at `offset`, which must be within `bytes`.
template <class Number>
[[nodiscard]] Number word_at(std::string_view bytes, std::size_t offset, bool big_endian = false) {
  std::uint32_t bits = 0;
  for (int byte = 0; byte < 4; ++byte)
    bits = bits << 8 | static_cast<unsigned char>(bytes[offset + (big_endian ? byte : 3 - byte)]);
  return std::bit_cast<Number>(bits);
}

/// Appends a four-byte number.
template <class Number>
void append_word(std::string& bytes, Number number, bool big_endian = false) {
  const auto bits = std::bit_cast<std::uint32_t>(number);
  for (int byte = 0; byte < 4; ++byte) bytes += static_cast<char>(bits >> 8 * (big_endian ? 3 - byte : byte));
}

}  // namespace gambol::detail
