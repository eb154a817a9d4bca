#pragma once

#include <charconv>
#include <string>
#include <string_view>
#include <utility>

#include "gambol/core/error.h"

namespace gambol::cli {

/// Width and height from "1280x720", or from one number for a square.
inline std::pair<int, int> parse_size(std::string_view text) {
  const auto side = [&](std::string_view word) {
    int pixels = 0;
    const auto [stop, status] = std::from_chars(word.data(), word.data() + word.size(), pixels);
    if (status != std::errc{} || stop != word.data() + word.size() || pixels <= 0)
      throw Error("--size \"" + std::string(text) + "\" is not a size", "write pixels, such as 1280x720");
    return pixels;
  };
  const std::size_t cross = text.find_first_of("xX");
  const int width = side(text.substr(0, cross));
  return {width, cross == std::string_view::npos ? width : side(text.substr(cross + 1))};
}

}  // namespace gambol::cli
