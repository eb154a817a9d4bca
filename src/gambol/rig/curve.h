#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "gambol/rig/animatable.h"
#include "gambol/rig/key_times.h"

namespace gambol {

enum class Interpolation { Step, Linear, Cubic };
enum class CurveKind { Empty, Sampled, Keyframed, Procedural };

/// A value over time. It keeps the keys and interpolation that it was given; resampling is a separate step.
template <Animatable T>
class Curve {
 public:
  using Value = T;

  /// No keys: whatever it would drive stays as it is.
  Curve() = default;

  /// One value per key. Cubic curves get Catmull-Rom slopes.
  Curve(KeyTimes times, std::vector<T> values, Interpolation interpolation = Interpolation::Linear)
      : times_(std::move(times)), values_(std::move(values)), interpolation_(interpolation) {
    check(values_, "values");
    for (std::size_t key = 0; key < size(); ++key)
      if constexpr (requires { Arithmetic<T>::is_valid(values_[key]); })
        if (!Arithmetic<T>::is_valid(values_[key]))
          throw Error("the value of key " + std::to_string(key) + " is not a usable number",
                      "replace NaN, infinite values and all-zero rotations");
    if (interpolation == Interpolation::Cubic) find_slopes();
  }

  /// Cubic, with the slopes per second at which each key is reached and left.
  Curve(KeyTimes times, std::vector<T> values, std::vector<T> in_slopes, std::vector<T> out_slopes)
      : Curve(std::move(times), std::move(values)) {
    interpolation_ = Interpolation::Cubic;
    in_slopes_ = std::move(in_slopes);
    out_slopes_ = std::move(out_slopes);
    check(in_slopes_, "in slopes");
    check(out_slopes_, "out slopes");
  }

  [[nodiscard]] static Curve constant(T value) { return Curve(KeyTimes::even(0, 1, 1), {std::move(value)}); }

  [[nodiscard]] static Curve sampled(double start, double rate, std::vector<T> values,
                                     Interpolation interpolation = Interpolation::Linear) {
    KeyTimes times = KeyTimes::even(start, rate, values.size());
    return Curve(std::move(times), std::move(values), interpolation);
  }

  /// Calls `function` with times from `start` to `end`.
  [[nodiscard]] static Curve procedural(std::function<T(double)> function, double start, double end) {
    Curve curve;
    curve.times_ = KeyTimes({start, end});
    curve.function_ = std::move(function);
    return curve;
  }

  [[nodiscard]] CurveKind kind() const {
    if (function_) return CurveKind::Procedural;
    if (values_.empty()) return CurveKind::Empty;
    return times_.rate() > 0 ? CurveKind::Sampled : CurveKind::Keyframed;
  }
  [[nodiscard]] bool empty() const { return values_.empty() && !function_; }
  /// The number of keys. A procedural curve has none.
  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[nodiscard]] const KeyTimes& times() const { return times_; }
  [[nodiscard]] double start() const { return times_.start(); }
  [[nodiscard]] double end() const { return times_.end(); }
  [[nodiscard]] std::span<const T> values() const { return values_; }
  [[nodiscard]] std::span<const T> in_slopes() const { return in_slopes_; }
  [[nodiscard]] std::span<const T> out_slopes() const { return out_slopes_; }
  [[nodiscard]] Interpolation interpolation() const { return interpolation_; }
  [[nodiscard]] const std::function<T(double)>& function() const { return function_; }

  [[nodiscard]] Extrapolation before() const { return before_; }
  [[nodiscard]] Extrapolation after() const { return after_; }
  Curve& extrapolate(Extrapolation before, Extrapolation after) {
    before_ = before;
    after_ = after;
    return *this;
  }

  /// Whether the curve says anything at `time`: it has keys, and `time` is not beyond an end marked None.
  [[nodiscard]] bool covers(double time) const {
    return !empty() && !(before_ == Extrapolation::None && time < start()) &&
           !(after_ == Extrapolation::None && time > end());
  }

  /// The value at `time`, or `otherwise` where the curve does not cover it.
  [[nodiscard]] T at(double time, const T& otherwise) const { return covers(time) ? at(time) : otherwise; }

  /// The value at `time`, holding the nearest key beyond an end marked None.
  [[nodiscard]] T at(double time) const {
    if (empty()) throw Error("an empty curve has no value", "give it at least one key");
    time = fold_time(time, start(), end(), before_, after_);
    if (function_) return function_(time);
    const auto [key, fraction] = times_.locate(time);
    if (fraction == 0 || interpolation_ == Interpolation::Step) return values_[key];
    if (interpolation_ == Interpolation::Linear)
      return Arithmetic<T>::interpolate(values_[key], values_[key + 1], fraction);
    return hermite(values_[key], out_slopes_[key], in_slopes_[key + 1], values_[key + 1],
                   static_cast<float>(times_[key + 1] - times_[key]), fraction);
  }

 private:
  void check(const std::vector<T>& list, const char* what) const {
    if (list.size() != times_.size())
      throw Error(
          "a curve has " + std::to_string(times_.size()) + " times and " + std::to_string(list.size()) + " " + what,
          "give it one for each time");
  }

  void find_slopes() {
    if constexpr (std::same_as<T, Quat>)  // q and -q are one rotation, but the cubic between them spins.
      for (std::size_t key = 1; key < size(); ++key)
        if (values_[key].dot(values_[key - 1]) < 0) values_[key].coeffs() *= -1;
    for (std::size_t key = 0; key < size(); ++key) {
      const std::size_t from = key > 0 ? key - 1 : key, to = std::min(key + 1, size() - 1);
      const float per_second = to > from ? static_cast<float>(1 / (times_[to] - times_[from])) : 0;
      if constexpr (std::same_as<T, Quat>)
        in_slopes_.emplace_back(Vec4((values_[to].coeffs() - values_[from].coeffs()) * per_second));
      else
        in_slopes_.push_back(scaled_change(Arithmetic<T>::subtract(values_[to], values_[from]), per_second));
    }
    out_slopes_ = in_slopes_;
  }

  KeyTimes times_;
  std::vector<T> values_;
  std::vector<T> in_slopes_;
  std::vector<T> out_slopes_;
  std::function<T(double)> function_;
  Interpolation interpolation_ = Interpolation::Linear;
  Extrapolation before_ = Extrapolation::Constant;
  Extrapolation after_ = Extrapolation::Constant;
};

/// One weight per morph target.
using Weights = std::vector<float>;

extern template class Curve<float>;
extern template class Curve<Vec3>;
extern template class Curve<Quat>;
extern template class Curve<Weights>;

}  // namespace gambol
