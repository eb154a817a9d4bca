#pragma once

#include "gambol/rig/curve.h"

namespace gambol::detail {

/// Passes every value through `map`, which must be linear, so that it serves for slopes too. A procedural curve keeps
/// a copy of it.
template <class T>
void map_curve(Curve<T>& curve, auto map) {
  if (curve.empty()) return;
  const auto mapped = [&](std::span<const T> values) {
    std::vector<T> result(values.size());
    std::ranges::transform(values, result.begin(), map);
    return result;
  };
  Curve<T> result;
  if (curve.kind() == CurveKind::Procedural)
    result = Curve<T>::procedural([map, inner = curve.function()](double time) { return map(inner(time)); },
                                  curve.start(), curve.end());
  else if (curve.interpolation() == Interpolation::Cubic)
    result = Curve<T>(curve.times(), mapped(curve.values()), mapped(curve.in_slopes()), mapped(curve.out_slopes()));
  else
    result = Curve<T>(curve.times(), mapped(curve.values()), curve.interpolation());
  result.extrapolate(curve.before(), curve.after());
  curve = std::move(result);
}

}  // namespace gambol::detail
