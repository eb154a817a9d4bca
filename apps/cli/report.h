#pragma once

#include <string>

#include "cli/console.h"

namespace gambol {
struct Footing;
}

namespace gambol::cli {

/// To four decimals, so that JSON shows no float noise.
double rounded(double value);

Json footing_json(const Footing& footing);
std::string footing_text(const Footing& footing);

}  // namespace gambol::cli
