#pragma once

// Quantities as an animator would say them.

#include <string>
#include <string_view>

#include "gambol/diff/curve_difference.h"

namespace gambol::detail {

/// "0.4 mm", "14 cm", "2.5 m".
[[nodiscard]] std::string length_words(float metres);
/// A DifferingSpan::max: a length, "25°", or a plain number.
[[nodiscard]] std::string amount_words(Channel channel, float amount);
/// A moment: "0.50".
[[nodiscard]] std::string time_words(double seconds);
/// A length of time, whatever its sign: "0.033 s", "1.50 s".
[[nodiscard]] std::string lapse_words(double seconds);
/// "shifted 0.50 s later".
[[nodiscard]] std::string shift_words(double seconds);
/// "from 0.50 to 1.00 s", or "at 0.50 s".
[[nodiscard]] std::string span_words(double from, double to);
/// "1 vertex", "3 vertices". Without `many`, the plural is `one` and an s.
[[nodiscard]] std::string count_words(std::size_t count, std::string_view one, std::string_view many = {});
/// With no control characters, which a file could use to take over a terminal.
[[nodiscard]] std::string printable_words(std::string text);

}  // namespace gambol::detail
