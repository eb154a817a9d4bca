#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gambol {

/// A text file's bytes as UTF-8 with no byte-order mark. Reads UTF-8, UTF-16 of either order, with or without
/// a mark, and Windows-1252 where the bytes are not valid UTF-8. Line ends are left as they are.
[[nodiscard]] std::string decode_text(std::string bytes);

/// Lowers ASCII letters only, whatever the locale.
[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] bool equal_ignoring_case(std::string_view a, std::string_view b);
[[nodiscard]] std::string_view trimmed(std::string_view text);

/// A finite number that fills `word`. Takes a leading +, an exponent, and a decimal point or comma.
[[nodiscard]] std::optional<double> parse_number(std::string_view word);

/// The known word with the fewest edits from `word`, or nothing if none is known.
[[nodiscard]] std::string nearest_word(std::string_view word, std::span<const std::string> known);

/// "a, b, c", cut to "a, b and 7 more" past `most` entries.
[[nodiscard]] std::string listed(std::span<const std::string> words, std::size_t most = 12);

}  // namespace gambol
