#pragma once

#include <fmt/core.h>

#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "gambol/core/monitor.h"

namespace gambol::cli {

using Json = nlohmann::ordered_json;

/// Sends warnings to standard error, draws a progress bar if that is a terminal, and stops a job on Ctrl-C.
const Monitor& console();

void install_signal_handlers();
void print_error(std::string_view message);
/// To standard output, without the control characters by which a name in a file could take over a terminal.
void print_plain(std::string_view text);
template <class... Values>
void print_text(fmt::format_string<Values...> form, Values&&... values) {
  print_plain(fmt::format(form, std::forward<Values>(values)...));
}
/// The one object that --json puts on standard output.
void print_json(const Json& result);

}  // namespace gambol::cli
