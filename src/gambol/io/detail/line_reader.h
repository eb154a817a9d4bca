#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "gambol/core/error.h"

namespace gambol::detail {

/// Walks a text file line by line and word by word, in any encoding and with any line ends.
class LineReader {
 public:
  struct Syntax {
    char comment = '\0';         ///< At the start of a word, this ends the line.
    bool continuations = false;  ///< A backslash at a line's end joins the next line to it.
  };

  LineReader(std::string bytes, std::filesystem::path file, Syntax syntax);
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;

  /// Moves to the next line that has a word. False at the end of the file.
  [[nodiscard]] bool next_line();
  /// The line's next word, or nothing at its end.
  std::string_view word();
  [[nodiscard]] std::string_view peek();
  /// What is left of the line, comments included: names may hold anything.
  std::string_view rest();
  [[nodiscard]] bool at_line_end() { return peek().empty(); }
  /// Whether this is the last line and has no line end, as in a file that was cut off.
  [[nodiscard]] bool line_is_unfinished() const { return unfinished_; }

  /// The next word as a number that fits a float. `what` names it in the error.
  double number(std::string_view what);
  float real(std::string_view what) { return static_cast<float>(number(what)); }
  int integer(std::string_view what);
  /// As `real`, but a NaN or infinity, however it is spelled, is 0. Exporters write those for degenerate faces.
  float real_or_zero(std::string_view what);

  [[nodiscard]] long line_number() const { return line_number_; }
  [[nodiscard]] FilePosition where() const { return {file_, line_number_}; }
  [[noreturn]] void fail(std::string cause, std::string remedy) const;

 private:
  std::string_view take_line();
  [[noreturn]] void fail_on(std::string_view found, std::string_view what, std::string_view kind) const;

  std::string text_;
  std::filesystem::path file_;
  Syntax syntax_;
  std::string_view unread_;
  std::string_view line_;
  std::string joined_;
  long line_number_ = 0;
  bool unfinished_ = false;
};

/// A whole number that fills `word`.
[[nodiscard]] std::optional<int> parse_integer(std::string_view word);

/// `word` in quotes for a message: cut short, and with no control characters.
[[nodiscard]] std::string quoted_word(std::string_view word);

}  // namespace gambol::detail
