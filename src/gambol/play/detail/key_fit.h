#pragma once

// Smooth curves through as few keys as keep them near a signal.

#include <span>
#include <vector>

#include "gambol/play/detail/series.h"

namespace gambol::detail {

using CurveKey = Row<2>;

/// The cubic between the two middle keys of a window. At each it has the slope of the parabola through three keys.
class KeySpan {
 public:
  explicit KeySpan(const Window<2>& keys) : frame_(keys[1][0]), value_(keys[1][1]) {
    const auto gap = [&](int from) { return static_cast<float>(keys[from + 1][0] - keys[from][0]); };
    const float length = gap(1);
    if (length == 0) return;
    const auto rise = [&](int from) { return static_cast<float>(std::int64_t{keys[from + 1][1]} - keys[from][1]); };
    const float slope = rise(1) / length;
    const auto bow = [&](int side) {
      return gap(side) == 0 ? 0 : (rise(side) / gap(side) - slope) / (gap(side) + length);
    };
    const float leaving = bow(0), arriving = bow(2);
    linear_ = slope + leaving * length;
    square_ = -2 * leaving - arriving;
    cubic_ = (leaving + arriving) / length;
  }

  [[nodiscard]] double at(double frame) const {
    const auto t = static_cast<float>(frame - frame_);
    return value_ + static_cast<double>(t * (linear_ + t * (square_ + t * cubic_)));
  }

 private:
  std::int32_t frame_, value_;
  float linear_ = 0, square_ = 0, cubic_ = 0;
};

/// Keys whose curve stays within `slack` of `values` on every frame, both in the keys' whole units.
/// No keys stand for a curve that is 0 throughout. `values` become what the curve gives.
[[nodiscard]] std::vector<CurveKey> fit_keys(std::span<double> values, std::span<const float> slack);

}  // namespace gambol::detail
