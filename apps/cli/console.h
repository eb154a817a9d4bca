#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "gambol/core/monitor.h"

namespace gambol::cli {

using Json = nlohmann::ordered_json;

/// Sends warnings to standard error, draws a progress bar if that is a terminal, and stops a job on Ctrl-C.
const Monitor& console();

void install_signal_handlers();
void print_error(std::string_view message);
/// The one object that --json puts on standard output.
void print_json(const Json& result);

}  // namespace gambol::cli
