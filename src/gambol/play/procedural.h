#pragma once

// Procedural curves that an animator file can hold as they are. Any other function is saved as samples.

#include "gambol/rig/curve.h"

namespace gambol {

/// Swings from `from` to `to` and back in `period` seconds, as a cosine does.
template <Animatable T>
struct Wave {
  T from;
  T to;
  double period = 1;
  double phase = 0;  ///< In periods.

  T operator()(double time) const {
    const double fraction = 0.5 - 0.5 * std::cos(2 * std::numbers::pi * (time / period + phase));
    return Arithmetic<T>::interpolate(from, to, static_cast<float>(fraction));
  }
};

/// One whole turn about the node's own `axis` in `period` seconds, from the rotation `from`.
struct Spin {
  Vec3 axis = Vec3::UnitY();
  double period = 1;
  Quat from = Quat::Identity();

  Quat operator()(double time) const {
    return from * rotation_about(axis.normalized(), static_cast<float>(2 * std::numbers::pi * time / period));
  }
};

/// A Wave or a Spin as a curve that repeats for ever.
template <class Function>
[[nodiscard]] auto periodic_curve(const Function& function) {
  if (!(function.period > 0) || !std::isfinite(function.period))
    throw Error("the period of a procedural curve is not a positive number", "give it in seconds, such as 2");
  auto curve = Curve<decltype(function(0.0))>::procedural(function, 0, function.period);
  curve.extrapolate(Extrapolation::Repeat, Extrapolation::Repeat);
  return curve;
}

}  // namespace gambol
