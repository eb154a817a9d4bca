#pragma once

// How the player reaches values of types that it has never seen. It is a header only because it is a template:
// programs use Target, Animation and Animator.

#include <functional>
#include <memory>
#include <optional>

#include "gambol/play/any_curve.h"

namespace gambol::mixing {

/// Where an animation's curves are read.
struct CurveTime {
  double time = 0;
  float seam = 0;  ///< How much to add of the way from the value at `last` to that at `first`.
  double first = 0;
  double last = 0;
};

/// One curve's part in a group that is averaged.
struct Contribution {
  CurveTime at;
  float weight = 1;
  bool additive = false;                ///< Average its change from the reference, not its value.
  float amount = 1;                     ///< Scales the change.
  const AnyCurve* reference = nullptr;  ///< Null for the base state.
  double reference_time = 0;
};

/// Works out one property's value. Curves must have passed `check_type`.
class Mixer {
 public:
  virtual ~Mixer() = default;

  virtual void check_type(const AnyCurve& curve) const = 0;
  /// Throws unless every key can drive the property: lists must be as long as its own.
  virtual void check_values(const AnyCurve& curve) const = 0;
  /// A mixer for the same property, with working values of its own.
  [[nodiscard]] virtual std::unique_ptr<Mixer> clone() const = 0;
  /// From now on starts from this curve's value, in place of the property's own base.
  virtual void take_base(const AnyCurve& curve, double time) = 0;

  virtual void begin() = 0;
  virtual void gather(const AnyCurve& curve, const Contribution& part) = 0;
  /// Lays what has been gathered on the value.
  virtual void merge(bool additive, float weight) = 0;
  virtual void write() = 0;

  // Inertia. A switch compares the values before and after it at two moments, 0 and 1.
  virtual void keep_old(int moment) = 0;
  virtual void compare_new(int moment) = 0;
  /// Adds so much of the gap at moment 0, and of the gap's change by moment 1.
  virtual void add_inertia(float gap, float drift) = 0;
};

template <Animatable T>
class MixerOf final : public Mixer {
  using Ops = Arithmetic<T>;

 public:
  MixerOf(const T& base, std::function<void(const T&)> set)
      : base_(base), value_(base), mean_(base), set_(std::move(set)) {}

  void check_type(const AnyCurve& curve) const override {
    if (curve.get<T>() == nullptr)
      throw Error("the curve's values are of another type than the property", "give both the same type");
  }
  void check_values(const AnyCurve& curve) const override {
    (void)Ops::subtract(curve.as<T>().at(curve.start()), base_);
    for (const T& value : curve.as<T>().values()) (void)Ops::subtract(value, base_);
  }
  [[nodiscard]] std::unique_ptr<Mixer> clone() const override { return std::make_unique<MixerOf>(base_, set_); }
  void take_base(const AnyCurve& curve, double time) override { base_ = curve.as<T>().at(time, base_); }

  void begin() override {
    value_ = base_;
    total_ = 0;
  }

  void gather(const AnyCurve& any, const Contribution& part) override {
    const Curve<T>& curve = any.as<T>();
    if (!curve.covers(part.at.time)) return;
    T value = curve.at(part.at.time);
    if (part.at.seam > 0)
      value = Ops::add(value, scaled(Ops::subtract(curve.at(part.at.first), curve.at(part.at.last)), part.at.seam));
    if (part.additive) {
      value = part.reference != nullptr ? Ops::subtract(value, part.reference->as<T>().at(part.reference_time, base_))
                                        : Ops::subtract(value, base_);
      value = scaled(value, part.amount);
    }
    mean_ = total_ == 0 ? value : Ops::interpolate(mean_, value, part.weight / (total_ + part.weight));
    total_ += part.weight;
  }

  void merge(bool additive, float weight) override {
    const float share = std::min(total_, 1.0f) * weight;
    total_ = 0;
    if (share == 0) return;
    if (additive)
      value_ = Ops::add(value_, scaled(mean_, share));
    else
      value_ = share == 1 ? mean_ : Ops::interpolate(value_, mean_, share);
  }

  void write() override { set_(value_); }

  void keep_old(int moment) override { old_[moment] = value_; }
  void compare_new(int moment) override {
    const T gap = Ops::subtract(*old_[moment], value_);
    if (moment == 0)
      gap_ = gap;
    else
      drift_ = Ops::subtract(gap, *gap_);
  }
  void add_inertia(float gap, float drift) override {
    if (drift_) value_ = Ops::add(value_, Ops::add(scaled(*gap_, gap), scaled(*drift_, drift)));
  }

 private:
  static T scaled(const T& change, float factor) { return factor == 1 ? change : scaled_change(change, factor); }

  T base_;
  T value_;
  T mean_;
  float total_ = 0;
  std::optional<T> old_[2];
  std::optional<T> gap_;
  std::optional<T> drift_;
  std::function<void(const T&)> set_;
};

extern template class MixerOf<float>;
extern template class MixerOf<Vec3>;
extern template class MixerOf<Quat>;
extern template class MixerOf<Weights>;

}  // namespace gambol::mixing
