#include "cli/browser.h"

#include <cstdlib>
#include <thread>

#include "cli/console.h"
#include "gambol/core/detail/process.h"

namespace gambol::cli {
namespace {

std::string from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::vector<std::string> browser_command(const std::string& address) {
  if (const std::string chosen = from_environment("BROWSER"); !chosen.empty()) return {chosen, address};
#if defined(_WIN32)
  return {"rundll32", "url.dll,FileProtocolHandler", address};
#elif defined(__APPLE__)
  return {"open", address};
#else
  return {"xdg-open", address};
#endif
}

}  // namespace

bool has_display() {
#if defined(_WIN32) || defined(__APPLE__)
  return true;
#else
  return !(from_environment("DISPLAY") + from_environment("WAYLAND_DISPLAY") + from_environment("BROWSER")).empty();
#endif
}

void open_in_browser(const std::string& address) {
  std::thread([command = browser_command(address)] {
    try {
      if (const detail::ProcessResult result = detail::run_process(command); result.exit_code != 0)
        console().warn({}, "no browser opened (" + result.reason() + "); open the address yourself");
    } catch (const Error&) {
      console().warn({}, command[0] + " is not installed; open the address yourself");
    }
  }).detach();
}

}  // namespace gambol::cli
