#pragma once

#include <algorithm>

#include "gambol/rig/curve.h"

namespace gambol::detail {

/// `curve` with each value and slope mapped, and its times, interpolation and extrapolation as they were. `value_map`
/// is `slope_map`, which is linear, and perhaps a shift. A procedural curve keeps a copy of it.
template <class T>
[[nodiscard]] Curve<T> mapped_curve(const Curve<T>& curve, const auto& value_map, const auto& slope_map) {
  if (curve.empty()) return curve;
  const auto each = [](std::span<const T> values, const auto& map) {
    std::vector<T> results(values.size());
    std::ranges::transform(values, results.begin(), map);
    return results;
  };
  Curve<T> result;
  if (curve.function())
    result =
        Curve<T>::procedural([value_map, inner = curve.function()](double time) -> T { return value_map(inner(time)); },
                             curve.start(), curve.end());
  else if (curve.interpolation() == Interpolation::Cubic)
    result = Curve<T>(curve.times(), each(curve.values(), value_map), each(curve.in_slopes(), slope_map),
                      each(curve.out_slopes(), slope_map));
  else
    result = Curve<T>(curve.times(), each(curve.values(), value_map), curve.interpolation());
  result.extrapolate(curve.before(), curve.after());
  return result;
}

}  // namespace gambol::detail
