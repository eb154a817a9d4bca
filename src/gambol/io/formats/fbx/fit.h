#pragma once

// Keys of one interpolation for a signal that is known only by evaluating it.

#include <functional>
#include <span>
#include <vector>

namespace gambol::detail::fbx {

struct Signal {
  std::size_t width = 1;
  std::function<void(double time, std::span<double> value)> evaluate;
  bool is_rotation = false;  ///< A quaternion, whose sign does not matter.
  double tolerance = 1e-5;   ///< Per number.
  double relative = 0;       ///< More tolerance, as a share of the largest number.
};

struct FittedKeys {
  enum class Shape { Step, Linear, Cubic };
  Shape shape = Shape::Linear;
  std::vector<double> times;
  std::vector<float> values;  ///< `width` numbers to a key, as are the slopes.
  std::vector<float> in_slopes;
  std::vector<float> out_slopes;
};

/// Keeps just the keys at `times`, which must rise, if lines, steps or cubics through them follow the signal.
/// Otherwise cubic keys are added where they are needed, on frames first, and beside each jump.
/// `on_growth` is told the bytes of each added key, and may throw.
[[nodiscard]] FittedKeys fit(const Signal& signal, std::vector<double> times, double fps,
                             const std::function<void(double bytes)>& on_growth);

}  // namespace gambol::detail::fbx
