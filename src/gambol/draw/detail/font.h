#pragma once

#include <string_view>
#include <vector>

namespace gambol::detail {

struct Stroke {
  float x0, y0, x1, y1;
};

/// A line of text as pen strokes, in units of the line's height, from its top left.
struct Lettering {
  std::vector<Stroke> strokes;
  float width = 0;
};

[[nodiscard]] Lettering letter(std::string_view utf8);

}  // namespace gambol::detail
