#include "gambol/core/pattern.h"

namespace gambol {
namespace {

/// The length of the pattern's first item if it accepts `letter`, else 0.
std::size_t accepts(std::string_view pattern, char letter) {
  const bool negated = pattern.starts_with("[!") || pattern.starts_with("[^");
  const std::size_t first = negated ? 2 : 1;
  const std::size_t close = pattern[0] == '[' ? pattern.find(']', first + 1) : std::string_view::npos;
  if (close == std::string_view::npos) return pattern[0] == '?' || pattern[0] == letter ? 1 : 0;
  bool inside = false;
  for (std::size_t at = first; at < close; ++at) {
    const char low = pattern[at];
    if (at + 2 < close && pattern[at + 1] == '-') at += 2;
    inside = inside || (letter >= low && letter <= pattern[at]);
  }
  return inside != negated ? close + 1 : 0;
}

}  // namespace

bool matches_pattern(std::string_view pattern, std::string_view name) {
  std::size_t at = 0, after_star = std::string_view::npos, star_end = 0;
  for (std::size_t letter = 0; letter < name.size();) {
    if (at < pattern.size() && pattern[at] == '*') {
      after_star = ++at;
      star_end = letter;
    } else if (const std::size_t used = at < pattern.size() ? accepts(pattern.substr(at), name[letter]) : 0) {
      const bool any_letter = pattern[at] == '?';
      at += used;
      ++letter;
      while (any_letter && letter < name.size() && (name[letter] & 0xC0) == 0x80) ++letter;  // The rest of an é.
    } else if (after_star != std::string_view::npos) {
      at = after_star;
      letter = ++star_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', at) == std::string_view::npos;
}

}  // namespace gambol
