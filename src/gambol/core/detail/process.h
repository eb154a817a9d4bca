#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "gambol/core/monitor.h"

namespace gambol::detail {

struct ProcessResult {
  int exit_code = 0;   ///< 128 plus the signal's number if a signal ended the program.
  std::string output;  ///< All of its standard output.
  std::string errors;  ///< All of its standard error.

  /// The last line of `errors` that holds anything, or else the exit code in words.
  [[nodiscard]] std::string reason() const;
};

/// Another program, running. No shell sees its arguments, so none needs quoting.
class Process {
 public:
  /// `arguments[0]` is looked for on PATH. A program that is missing is an Error that says to install it.
  explicit Process(const std::vector<std::string>& arguments);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  /// Kills a program that was not waited for.
  ~Process();

  /// Feeds its standard input. False once it has stopped reading: `finish` then tells why.
  [[nodiscard]] bool write(std::string_view bytes);
  /// Ends its input and waits for it. Throws Cancelled if `monitor` asks to stop. Call it once.
  [[nodiscard]] ProcessResult finish(const Monitor& monitor = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Runs a program to its end with `input` on its standard input.
[[nodiscard]] ProcessResult run_process(const std::vector<std::string>& arguments, std::string_view input = {},
                                        const Monitor& monitor = {});

/// The error of every system for a program that did not start.
[[noreturn]] void fail_to_run(const std::string& program, std::error_code failure);

}  // namespace gambol::detail
