#pragma once

#include <string>

#include "gambol/diff/compare.h"

namespace gambol {

struct AccountOptions {
  bool everything = false;  ///< List every joint and span, and not only the largest.
  bool colour = false;      ///< With a terminal's escape codes.
};

/// What happened, for an animator: a line for each difference.
[[nodiscard]] std::string account(const Comparison& comparison, const AccountOptions& options = {});

/// The whole comparison as one JSON object, on one line.
[[nodiscard]] std::string comparison_json(const Comparison& comparison);

}  // namespace gambol
