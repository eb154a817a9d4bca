#pragma once

#include <array>
#include <vector>

#include "gambol/rig/skeleton.h"

namespace gambol::detail {

enum Digit { kThumb, kIndex, kMiddle, kRing, kLittle, kDigits };

struct Hand {
  int palm = -1;  ///< The wrist, or a joint below it that turns the whole hand, as in Acclaim's skeletons.
  std::array<std::vector<int>, kDigits> digits;  ///< Up to three joints each, from the knuckle.

  /// CMU's one finger and thumb hold no capture, and stand for no real digit.
  [[nodiscard]] bool has_fingers() const {
    return std::ranges::count_if(digits, [](const auto& digit) { return !digit.empty(); }) >= 3;
  }
};

/// The parts of a hand, by their names.
[[nodiscard]] Hand find_hand(const Skeleton& skeleton, int wrist);

}  // namespace gambol::detail
