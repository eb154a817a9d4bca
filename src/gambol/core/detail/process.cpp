// What every system shares. Process itself is in process_posix.cpp and process_windows.cpp.

#include "gambol/core/detail/process.h"

#include "gambol/core/text.h"

namespace gambol::detail {

void fail_to_run(const std::string& program, std::error_code failure) {
  if (failure == std::errc::no_such_file_or_directory)
    throw Error("the program \"" + program + "\" is not installed", "install it, or add its folder to PATH");
  throw Error("the program \"" + program + "\" cannot be run: " + failure.message(),
              "check its permissions and the system's limits");
}

std::string ProcessResult::reason() const {
  const std::string_view text = trimmed(errors);
  if (text.empty()) return "it ended with code " + std::to_string(exit_code);
  return std::string(trimmed(text.substr(text.find_last_of("\r\n") + 1)));
}

ProcessResult run_process(const std::vector<std::string>& arguments, std::string_view input, const Monitor& monitor) {
  Process process(arguments);
  static_cast<void>(process.write(input));  // A program may end without reading it all.
  return process.finish(monitor);
}

}  // namespace gambol::detail
