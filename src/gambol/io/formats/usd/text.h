#pragma once

#include <span>
#include <string>
#include <string_view>

#include "gambol/core/files.h"
#include "gambol/core/math.h"

namespace gambol::detail::usd {

/// Writes a layer line by line, indented by its braces.
class Layer {
 public:
  explicit Layer(const std::filesystem::path& file) : file_(file) {}

  void line(std::string_view text);
  /// Lines that are indented already.
  void lines(std::string_view text) { file_.write(text); }
  /// A prim. `metadata` goes in its parentheses, an entry to a line.
  void open(std::string_view type, std::string_view name, const std::vector<std::string>& metadata = {});
  /// Anything else that ends in a brace.
  void open_block(std::string_view head);
  void close();
  void commit() { file_.commit(); }

 private:
  AtomicFile file_;
  std::size_t depth_ = 0;
};

/// `name` in ASCII letters, digits and underscores, which every version of USD takes.
[[nodiscard]] std::string identifier(std::string_view name, std::string_view if_empty);

[[nodiscard]] std::string literal(const std::string& text);
[[nodiscard]] std::string literal(float value);
[[nodiscard]] std::string literal(std::uint32_t value);
[[nodiscard]] std::string literal(const Vec2& value);
[[nodiscard]] std::string literal(const Vec3& value);
[[nodiscard]] std::string literal(const Quat& value);
[[nodiscard]] std::string literal(const Affine& value);

template <class T>
[[nodiscard]] std::string literal(const std::vector<T>& values) {
  std::string text = "[";
  for (const T& value : values) text.append(text.size() > 1 ? ", " : "").append(literal(value));
  return text + "]";
}

}  // namespace gambol::detail::usd
