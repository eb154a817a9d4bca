#include "gambol/starter/detail/spline.h"

#include <algorithm>

namespace gambol::detail {

Spline& Spline::key(float time, float value) {
  key(time, value, 0);
  keys_.back().automatic = true;
  return *this;
}

Spline& Spline::key(float time, float value, float slope) {
  while (!keys_.empty() && keys_.back().time > time - 1e-3f) keys_.pop_back();
  if (keys_.size() >= 2 && keys_.back().automatic) {
    // The harmonic mean of the slopes on either side never overshoots.
    Key& middle = keys_.back();
    const Key& first = keys_[keys_.size() - 2];
    const float before = (middle.value - first.value) / (middle.time - first.time);
    const float after = (value - middle.value) / (time - middle.time);
    middle.slope = before * after > 0 ? 2 * before * after / (before + after) : 0;
  }
  keys_.push_back({time, value, slope, false});
  return *this;
}

float Spline::at(float time) const {
  if (keys_.empty()) return 0;
  const auto next = std::ranges::upper_bound(keys_, time, {}, &Key::time);
  if (next == keys_.begin()) return next->value;
  const Key& from = next[-1];
  if (next == keys_.end()) return from.value;
  const float span = next->time - from.time, u = (time - from.time) / span;
  return from.value + (next->value - from.value) * u * u * (3 - 2 * u) +
         span * u * (1 - u) * (from.slope * (1 - u) - next->slope * u);
}

}  // namespace gambol::detail
