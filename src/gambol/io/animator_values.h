#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gambol/play/any_curve.h"
#include "gambol/play/procedural.h"

namespace gambol {

/// A curve of any type as an animator file holds it: each value is a list of numbers.
struct CurveNumbers {
  using Numbers = std::vector<float>;

  KeyTimes times;
  std::vector<Numbers> values;
  std::vector<Numbers> in_slopes;  ///< Empty for slopes that are found from the values.
  std::vector<Numbers> out_slopes;
  Interpolation interpolation = Interpolation::Linear;
  Extrapolation before = Extrapolation::Constant;
  Extrapolation after = Extrapolation::Constant;
  std::optional<Wave<Numbers>> wave;  ///< In place of keys.
  bool sampled_from_function = false;
};

/// How values of one type are written in an animator file. Make one with `of` for each type of your own.
struct ValueType {
  using Numbers = CurveNumbers::Numbers;

  std::string name;
  std::size_t size = 0;  ///< Numbers per value; with `is_list`, per entry of a value.
  bool is_list = false;
  /// Nothing for a curve of another type.
  std::function<std::optional<CurveNumbers>(const AnyCurve&)> write;
  std::function<AnyCurve(const CurveNumbers&)> read;

  /// `from_numbers` is given exactly `size` numbers.
  template <Animatable T>
  [[nodiscard]] static ValueType of(std::string name, std::size_t size, Numbers (*to_numbers)(const T&),
                                    T (*from_numbers)(const Numbers&)) {
    return {std::move(name), size, false,
            [=](const AnyCurve& any) {
              const Curve<T>* curve = any.get<T>();
              return curve != nullptr ? std::optional(to_curve_numbers(*curve, to_numbers)) : std::nullopt;
            },
            [=](const CurveNumbers& numbers) { return AnyCurve(to_curve(numbers, from_numbers)); }};
  }

 private:
  /// The times at which a function from `start` to `end` is sampled.
  static KeyTimes sample_times(double start, double end);

  template <class To, class From>
  static std::vector<To> each(std::span<const From> values, To (*convert)(const From&)) {
    std::vector<To> converted;
    converted.reserve(values.size());
    for (const From& value : values) converted.push_back(convert(value));
    return converted;
  }

  template <Animatable T>
  static CurveNumbers to_curve_numbers(const Curve<T>& curve, Numbers (*convert)(const T&)) {
    CurveNumbers numbers{curve.times(),
                         each(curve.values(), convert),
                         each(curve.in_slopes(), convert),
                         each(curve.out_slopes(), convert),
                         curve.interpolation(),
                         curve.before(),
                         curve.after()};
    if (curve.kind() != CurveKind::Procedural) return numbers;
    const auto* wave = curve.function().template target<Wave<T>>();
    if (wave != nullptr && curve.start() == 0 && curve.end() == wave->period) {
      numbers.wave = {convert(wave->from), convert(wave->to), wave->period, wave->phase};
      return numbers;
    }
    numbers.sampled_from_function = true;
    numbers.times = sample_times(curve.start(), curve.end());
    for (std::size_t key = 0; key < numbers.times.size(); ++key)
      numbers.values.push_back(convert(curve.at(std::min(numbers.times[key], curve.end()))));
    return numbers;
  }

  template <Animatable T>
  static Curve<T> to_curve(const CurveNumbers& numbers, T (*convert)(const Numbers&)) {
    const auto all = [=](std::span<const Numbers> values) { return each(values, convert); };
    Curve<T> curve;
    if (const auto& wave = numbers.wave)
      curve = periodic_curve(Wave<T>{convert(wave->from), convert(wave->to), wave->period, wave->phase});
    else if (numbers.in_slopes.empty() && numbers.out_slopes.empty())
      curve = Curve<T>(numbers.times, all(numbers.values), numbers.interpolation);
    else
      curve = Curve<T>(numbers.times, all(numbers.values), all(numbers.in_slopes), all(numbers.out_slopes));
    curve.extrapolate(numbers.before, numbers.after);
    return curve;
  }
};

/// "number", "vector2", "vector3", "colour" (a Vec4), "rotation", "numbers" and "vertices".
[[nodiscard]] const std::vector<ValueType>& standard_value_types();

}  // namespace gambol
