#pragma once

#include <fmt/core.h>

#include <cmath>
#include <string_view>

#include "gambol/core/error.h"

namespace gambol::detail {

/// Times closer than this are one time, so that ten steps of 0.1 s reach 1 s.
inline constexpr double kInstant = 1e-9;

inline void require_finite(double value, std::string_view what) {
  if (!std::isfinite(value)) throw Error(fmt::format("{} is {:g}", what, value), "give a finite number");
}

inline void require_between(double value, double least, double most, std::string_view what) {
  if (!(value >= least && value <= most))
    throw Error(fmt::format("{} is {:g}", what, value), fmt::format("give a number from {:g} to {:g}", least, most));
}

inline void require_seconds(double value, std::string_view what) {
  if (!(value >= 0) || !std::isfinite(value))
    throw Error(fmt::format("{} is {:g} s", what, value), "give 0 or more seconds");
}

}  // namespace gambol::detail
