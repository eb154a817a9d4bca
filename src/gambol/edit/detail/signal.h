#pragma once

// Small operations on a value per frame.

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace gambol::detail {

/// How a signal is continued past its ends.
enum class Ends {
  Level,   ///< Mirrored, which keeps its sum.
  Sloped,  ///< Mirrored through the end value, which keeps that value and the trend.
};

/// A Gaussian blur; `sigma` is in frames.
template <class T>
std::vector<T> blurred(const std::vector<T>& values, float sigma, Ends ends = Ends::Level) {
  const int count = static_cast<int>(values.size());
  const int radius = std::min(static_cast<int>(std::ceil(2.5f * sigma)), count - 1);
  if (radius < 1) return values;
  std::vector<float> kernel(radius + 1);
  float total = -1;
  for (int tap = 0; tap <= radius; ++tap) {
    kernel[tap] = std::exp(-0.5f * tap * tap / (sigma * sigma));
    total += 2 * kernel[tap];
  }
  const auto at = [&](int frame) -> T {
    if (frame >= 0 && frame < count) return values[frame];
    if (ends == Ends::Level) return values[frame < 0 ? -1 - frame : 2 * count - 1 - frame];
    const int end = frame < 0 ? 0 : count - 1;
    return values[end] * 2.0f - values[2 * end - frame];
  };
  std::vector<T> result(count);
  for (int frame = 0; frame < count; ++frame) {
    T sum = values[frame];
    for (int tap = 1; tap <= radius; ++tap) sum += (at(frame - tap) + at(frame + tap)) * kernel[tap];
    result[frame] = sum / total;
  }
  return result;
}

/// The value that `share` of `values` are under, or `otherwise` if there are none.
inline float percentile(std::vector<float> values, float share, float otherwise = 0) {
  if (values.empty()) return otherwise;
  const auto place = values.begin() + std::lround(share * static_cast<float>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

/// Frames from `first` up to, but without, `last`.
struct Run {
  int first = 0;
  int last = 0;
  [[nodiscard]] int size() const { return last - first; }
};

/// The longest runs of the frames 0 to `count` - 1 on which `holds`.
std::vector<Run> runs_of(int count, auto holds) {
  std::vector<Run> runs;
  for (int frame = 0; frame < count; ++frame) {
    if (!holds(frame)) continue;
    if (runs.empty() || runs.back().last != frame) runs.push_back({frame, frame});
    ++runs.back().last;
  }
  return runs;
}

/// Replaces each run of NaN with a straight line between its neighbours, or with 0 if there is nothing else.
inline void bridge_gaps(std::vector<float>& values) {
  const int count = static_cast<int>(values.size());
  for (const Run& gap : runs_of(count, [&](int frame) { return std::isnan(values[frame]); })) {
    const float after = gap.last < count ? values[gap.last] : gap.first > 0 ? values[gap.first - 1] : 0;
    const float before = gap.first > 0 ? values[gap.first - 1] : after;
    for (int frame = gap.first; frame < gap.last; ++frame)
      values[frame] =
          std::lerp(before, after, static_cast<float>(frame + 1 - gap.first) / static_cast<float>(gap.size() + 1));
  }
}

/// Adds whole turns so that no angle is more than half a turn from the one before.
inline void unwrap(std::vector<float>& angles) {
  for (std::size_t frame = 1; frame < angles.size(); ++frame)
    angles[frame] = angles[frame - 1] + std::remainder(angles[frame] - angles[frame - 1], 6.283185307f);
}

}  // namespace gambol::detail
