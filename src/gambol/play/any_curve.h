#pragma once

#include <memory>
#include <typeinfo>

#include "gambol/rig/curve.h"

namespace gambol {

/// A Curve of any type. It never changes; copies share it.
class AnyCurve {
 public:
  template <Animatable T>
  explicit AnyCurve(Curve<T> curve)
      : type_(&typeid(T)),
        start_(curve.start()),
        end_(curve.end()),
        empty_(curve.empty()),
        holds_ends_(curve.before() == Extrapolation::Constant && curve.after() == Extrapolation::Constant),
        curve_(std::make_shared<const Curve<T>>(std::move(curve))) {}

  /// The curve, or null if its values are of another type.
  template <Animatable T>
  [[nodiscard]] const Curve<T>* get() const {
    return *type_ == typeid(T) ? &as<T>() : nullptr;
  }
  /// The curve, which must be of this type.
  template <Animatable T>
  [[nodiscard]] const Curve<T>& as() const {
    return *static_cast<const Curve<T>*>(curve_.get());
  }

  [[nodiscard]] double start() const { return start_; }
  [[nodiscard]] double end() const { return end_; }
  [[nodiscard]] bool empty() const { return empty_; }
  /// Whether it is constant beyond both ends.
  [[nodiscard]] bool holds_ends() const { return holds_ends_; }
  /// Whether both are copies of one curve.
  [[nodiscard]] bool operator==(const AnyCurve& other) const { return curve_ == other.curve_; }

 private:
  const std::type_info* type_;
  double start_;
  double end_;
  bool empty_;
  bool holds_ends_;
  std::shared_ptr<const void> curve_;
};

}  // namespace gambol
