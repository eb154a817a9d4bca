#include "gambol/diff/detail/words.h"

#include <fmt/core.h>

namespace gambol::detail {
namespace {

/// Two significant digits, or all that are before the point.
std::string rough(double number) {
  return number >= 9.95 ? fmt::format("{:.0f}", number) : fmt::format("{:.2g}", number);
}

}  // namespace

std::string length_words(float metres) {
  if (metres < 0.00995f) return rough(metres * 1000) + " mm";
  return metres < 0.995f ? rough(metres * 100) + " cm" : rough(metres) + " m";
}

std::string amount_words(Channel channel, float amount) {
  if (channel == Channel::Translation) return length_words(amount);
  return rough(amount) + (channel == Channel::Rotation ? "°" : "");
}

std::string time_words(double seconds) { return fmt::format("{:.2f}", std::abs(seconds) < 0.005 ? 0 : seconds); }

std::string lapse_words(double seconds) {
  return (std::abs(seconds) < 0.0995 ? rough(std::abs(seconds)) : time_words(std::abs(seconds))) + " s";
}

std::string shift_words(double seconds) {
  return fmt::format("shifted {} {}", lapse_words(seconds), seconds > 0 ? "later" : "earlier");
}

std::string span_words(double from, double to) {
  const std::string first = time_words(from), last = time_words(to);
  return first == last ? fmt::format("at {} s", first) : fmt::format("from {} to {} s", first, last);
}

std::string count_words(std::size_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}{}", count, count == 1 || many.empty() ? one : many, count != 1 && many.empty() ? "s" : "");
}

std::string printable_words(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' ' || letter == 127; }, '?');
  return text;
}

}  // namespace gambol::detail
