#pragma once

#include <concepts>
#include <vector>

#include "gambol/core/error.h"
#include "gambol/core/math.h"

namespace gambol {

/// How values of T mix. Any type with `+`, `-` and `* float` works as it is; specialise this for others.
/// The one law: add(base, subtract(value, base)) is value.
template <class T>
struct Arithmetic;

template <class T>
concept Animatable = std::copyable<T> && requires(const T& a, const T& b, float fraction) {
  { Arithmetic<T>::interpolate(a, b, fraction) } -> std::same_as<T>;
  { Arithmetic<T>::add(a, b) } -> std::same_as<T>;
  { Arithmetic<T>::subtract(a, b) } -> std::same_as<T>;
};

template <class T>
  requires(!std::integral<T>) && requires(const T& a, float factor) {
    { a + (a - a) * factor } -> std::convertible_to<T>;
  }
struct Arithmetic<T> {
  static T interpolate(const T& from, const T& to, float fraction) { return from + (to - from) * fraction; }
  static T add(const T& base, const T& change) { return base + change; }
  static T subtract(const T& value, const T& base) { return value - base; }
  static bool is_valid(const T& value) {
    if constexpr (std::floating_point<T>) return std::isfinite(value);
    if constexpr (requires { value.allFinite(); }) return value.allFinite();
    return true;
  }
};

/// A change of rotation is applied in the joint's own frame, after the base.
template <>
struct Arithmetic<Quat> {
  static Quat interpolate(const Quat& from, const Quat& to, float fraction) { return slerp(from, to, fraction); }
  static Quat add(const Quat& base, const Quat& change) { return base * change; }
  static Quat subtract(const Quat& value, const Quat& base) { return base.conjugate() * value; }
  static bool is_valid(const Quat& value) { return value.coeffs().allFinite() && value.squaredNorm() > 1e-12f; }
  /// As in glTF: slopes are those of the four components, and the result is normalised.
  static Quat hermite(const Quat& from, const Quat& leaving, const Quat& arriving, const Quat& to, float seconds,
                      float t) {
    const float eased = t * t * (3 - 2 * t);
    const Vec4 sum = from.coeffs() * (1 - eased) + to.coeffs() * eased +
                     seconds * t * (1 - t) * (leaving.coeffs() * (1 - t) - arriving.coeffs() * t);
    return sum.squaredNorm() > 1e-12f ? Quat(sum).normalized() : from;
  }
};

/// Lists mix entry by entry: morph weights, vertices.
template <Animatable T>
struct Arithmetic<std::vector<T>> {
  using List = std::vector<T>;
  static List interpolate(const List& from, const List& to, float fraction) {
    return each(from, to, [=](const T& a, const T& b) { return Arithmetic<T>::interpolate(a, b, fraction); });
  }
  static List add(const List& base, const List& change) { return each(base, change, Arithmetic<T>::add); }
  static List subtract(const List& value, const List& base) { return each(value, base, Arithmetic<T>::subtract); }
  static bool is_valid(const List& list) {
    if constexpr (requires { Arithmetic<T>::is_valid(list[0]); })
      return std::all_of(list.begin(), list.end(), Arithmetic<T>::is_valid);
    return true;
  }

 private:
  static List each(const List& a, const List& b, auto combine) {
    if (a.size() != b.size())
      throw Error("a list of " + std::to_string(a.size()) + " values meets one of " + std::to_string(b.size()),
                  "give every key and the target the same number of values");
    List result;
    result.reserve(a.size());
    for (std::size_t index = 0; index < a.size(); ++index) result.push_back(combine(a[index], b[index]));
    return result;
  }
};

/// `change` times `factor`, from the three operations alone.
template <Animatable T>
[[nodiscard]] T scaled_change(const T& change, float factor) {
  return Arithmetic<T>::interpolate(Arithmetic<T>::subtract(change, change), change, factor);
}

/// The cubic from `from` to `to` over `seconds`, with slopes per second, at `fraction` of the way.
template <Animatable T>
[[nodiscard]] T hermite(const T& from, const T& leaving, const T& arriving, const T& to, float seconds,
                        float fraction) {
  using Ops = Arithmetic<T>;
  if constexpr (requires { Ops::hermite(from, leaving, arriving, to, seconds, fraction); }) {
    return Ops::hermite(from, leaving, arriving, to, seconds, fraction);
  } else {  // De Casteljau's construction needs nothing but interpolation.
    const auto mix = [=](const T& a, const T& b) { return Ops::interpolate(a, b, fraction); };
    const T second = Ops::add(from, scaled_change(leaving, seconds / 3));
    const T third = Ops::add(to, scaled_change(arriving, -seconds / 3));
    const T middle = mix(second, third);
    return mix(mix(mix(from, second), middle), mix(middle, mix(third, to)));
  }
}

}  // namespace gambol
