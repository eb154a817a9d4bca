#include "cli/console.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <mutex>
#include <nlohmann/json.hpp>

#include "cli/terminal.h"

namespace gambol::cli {
namespace {

constexpr int kBarWidth = 30;

std::atomic<bool> interrupted = false;
std::mutex screen;
int bar_shown = -1;

void clear_bar() {
  if (std::exchange(bar_shown, -1) >= 0) std::fputs("\r\033[K", stderr);
}

std::string printable_lines(std::string_view text) {
  std::string plain(text);
  std::ranges::replace_if(
      plain, [](unsigned char letter) { return (letter < ' ' && letter != '\n') || letter == 127; }, '?');
  return plain;
}

void print_line(std::string_view kind, std::string_view message) {
  const std::scoped_lock lock(screen);
  clear_bar();
  std::fputs(fmt::format("gambol: {}{}\n", kind, printable_lines(message)).c_str(), stderr);
}

void draw_bar(std::string_view stage, double fraction) {
  const int filled = static_cast<int>(std::clamp(fraction, 0.0, 1.0) * kBarWidth);
  const std::scoped_lock lock(screen);
  if (fraction >= 1) return clear_bar();
  if (std::exchange(bar_shown, filled) == filled) return;
  fmt::print(stderr, "\r[{:<{}}] {}\033[K", std::string(filled, '#'), kBarWidth, stage);
}

/// The first Ctrl-C lets the job unwind and remove its drafts; the second does not wait.
void on_interrupt(int signal) {
  interrupted = true;
  std::signal(signal, SIG_DFL);
}

}  // namespace

const Monitor& console() {
  static const Monitor monitor{
      .on_warning = [](const std::string& message) { print_line("warning: ", message); },
      .on_progress = is_terminal(stderr) ? draw_bar : nullptr,
      .should_stop = [] { return interrupted.load(); },
  };
  return monitor;
}

void install_signal_handlers() {
  std::signal(SIGINT, on_interrupt);
#ifdef SIGPIPE
  // A closed pipe or a size limit becomes a failed write, and so a message.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
#endif
}

void print_error(std::string_view message) { print_line("", message); }

void print_plain(std::string_view text) { fmt::print("{}", printable_lines(text)); }

void print_json(const Json& result) { fmt::print("{}\n", result.dump(-1, ' ', false, Json::error_handler_t::replace)); }

}  // namespace gambol::cli
