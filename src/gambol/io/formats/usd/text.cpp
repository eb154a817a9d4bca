#include "gambol/io/formats/usd/text.h"

#include <fmt/core.h>

namespace gambol::detail::usd {

void Layer::line(std::string_view text) {
  if (!text.empty()) file_.write(std::string(4 * depth_, ' '));
  file_.write(text);
  file_.write("\n");
}

void Layer::open(std::string_view type, std::string_view name, const std::vector<std::string>& metadata) {
  line("");
  line(fmt::format("def {} \"{}\"{}", type, name, metadata.empty() ? "" : " ("));
  for (const std::string& entry : metadata) line("    " + entry);
  if (!metadata.empty()) line(")");
  line("{");
  ++depth_;
}

void Layer::open_block(std::string_view head) {
  line(fmt::format("{} {{", head));
  ++depth_;
}

void Layer::close() {
  --depth_;
  line("}");
}

std::string identifier(std::string_view name, std::string_view if_empty) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  std::string plain;
  for (const char letter : name.empty() ? if_empty : name) {
    const bool fits = is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
    if (plain.empty() || (letter & 0xC0) != 0x80) plain += fits ? letter : '_';  // One for all the bytes of an é.
  }
  return is_digit(plain.front()) ? "_" + plain : plain;
}

std::string literal(const std::string& text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    // Octal, because a hexadecimal escape would swallow the letters after it.
    quoted += letter >= 0 && letter < ' ' ? fmt::format("\\{:03o}", int{letter}) : std::string(1, letter);
  }
  return quoted + '"';
}

std::string literal(float value) { return fmt::format("{}", value + 0.0f); }  // The sum turns -0 into 0.
std::string literal(std::uint32_t value) { return std::to_string(value); }
std::string literal(const Vec2& value) { return fmt::format("({}, {})", value.x(), value.y()); }

std::string literal(const Vec3& value) {
  return fmt::format("({}, {}, {})", literal(value.x()), literal(value.y()), literal(value.z()));
}

std::string literal(const Quat& value) {
  return fmt::format("({}, {}, {}, {})", literal(value.w()), literal(value.x()), literal(value.y()),
                     literal(value.z()));
}

/// USD multiplies row vectors, so its rows are these columns.
std::string literal(const Affine& value) {
  std::string text = "(";
  for (int column = 0; column < 4; ++column)
    text += fmt::format("({}, {}, {}, {}", literal(value(0, column)), literal(value(1, column)),
                        literal(value(2, column)), column < 3 ? "0), " : "1))");
  return text;
}

}  // namespace gambol::detail::usd
