#pragma once

// The walk along the keys of two curves, which both the spans and the difference curves come from.

#include "gambol/diff/curve_difference.h"

namespace gambol::detail {

struct Distance {
  float operator()(float a, float b) const { return std::abs(b - a); }
  float operator()(const Vec3& a, const Vec3& b) const { return (b - a).norm(); }
  float operator()(const Quat& a, const Quat& b) const { return degrees_between(a, b); }
  /// A list that is too short is filled with zeros.
  float operator()(const Weights& a, const Weights& b) const {
    float most = 0;
    for (std::size_t index = 0; index < std::max(a.size(), b.size()); ++index)
      most = std::max(most, std::abs((index < b.size() ? b[index] : 0) - (index < a.size() ? a[index] : 0)));
    return most;
  }
};

struct LargestAxis {
  float operator()(const Vec3& a, const Vec3& b) const { return (b - a).cwiseAbs().maxCoeff(); }
};

/// A frame that was sampled a hair from a key shows that moment, and not the key.
inline constexpr double kSameResampledTime = 1e-5;

/// How near two times must be to be one, given that files store times as floats.
inline double time_slack(double time, double same_time) { return same_time + 2.4e-7 * std::abs(time); }

/// Calls `visit(time, before, after, allowance)` in order of time, wherever a difference could be largest: on the
/// keys of both, just before steps, and between keys where a curve bends.
template <class T, class Measure, class Visit>
class KeyWalk {
 public:
  KeyWalk(const Curve<T>& before, const T& rest_before, const Curve<T>& after, const T& rest_after,
          const Alignment& alignment, double same_time, Visit visit)
      : before_(before),
        after_(after),
        rest_before_(rest_before),
        rest_after_(rest_after),
        alignment_(alignment),
        same_time_(alignment.resampled_frame > 0 && !either(Interpolation::Step)
                       ? std::min(same_time, kSameResampledTime)
                       : same_time),
        visit_(std::move(visit)) {}

  void run() {
    const KeyTimes &early = before_.times(), &late = after_.times();
    if (std::isfinite(alignment_.from)) stop(alignment_.from, alignment_.map.to_before(alignment_.from));
    for (std::size_t i = 0, j = 0; i < early.size() || j < late.size();) {
      const double mapped = i < early.size() ? alignment_.map.to_after(early[i]) : HUGE_VAL;
      const double own = j < late.size() ? late[j] : HUGE_VAL;
      // Keys may be closer together than the slack, and then only the nearest two are one.
      const double gap = std::abs(mapped - own);
      if (gap <= time_slack(std::min(mapped, own), same_time_) &&
          !(i + 1 < early.size() && std::abs(alignment_.map.to_after(early[i + 1]) - own) < gap) &&
          !(j + 1 < late.size() && std::abs(mapped - late[j + 1]) < gap)) {
        stop(own, early[i++]);
        ++j;
      } else if (own < mapped) {
        stop(own, alignment_.map.to_before(own));
        ++j;
      } else {
        if (!between_frames(j)) stop(mapped, early[i]);
        ++i;
      }
    }
    if (std::isfinite(alignment_.to)) stop(alignment_.to, alignment_.map.to_before(alignment_.to));
  }

 private:
  static constexpr int kPiecesOfACubic = 6;
  static constexpr double kProceduralRate = 240;

  [[nodiscard]] bool is_frame(const KeyTimes& times, std::size_t next) const {
    return next > 0 && next < times.size() && times[next] - times[next - 1] < 1.5 * alignment_.resampled_frame;
  }
  [[nodiscard]] bool between_frames(std::size_t next) const { return is_frame(after_.times(), next); }
  [[nodiscard]] bool either(Interpolation kind) const {
    return before_.interpolation() == kind || after_.interpolation() == kind;
  }

  [[nodiscard]] float allowance(double time_before) const {
    if (!alignment_.other_interpolation || before_.size() < 2) return 0;
    const auto [key, fraction] = before_.times().locate(time_before);
    if (fraction == 0 || !is_frame(before_.times(), key + 1)) return 0;
    return 0.5f * std::min(fraction, 1 - fraction) * Measure{}(before_.values()[key], before_.values()[key + 1]);
  }

  void sample(double time, double time_before) {
    visit_(time, before_.at(time_before, rest_before_), after_.at(time, rest_after_), allowance(time_before));
  }

  void fill(double time, double time_before) {
    const double gap = time - last_;
    if (gap < 1.5 * alignment_.resampled_frame) return;
    int pieces = either(Interpolation::Cubic) ? kPiecesOfACubic : 1;
    if (before_.function() || after_.function()) pieces = static_cast<int>(std::min(gap * kProceduralRate, 1e7)) + 1;
    for (int piece = 1; piece < pieces; ++piece) {
      const double share = static_cast<double>(piece) / pieces;
      sample(last_ + gap * share, std::lerp(last_before_, time_before, share));
    }
    const double instant = time_slack(std::max(std::abs(time), std::abs(time_before)), 1e-6);
    if (either(Interpolation::Step) && gap > kPiecesOfACubic * instant) sample(time - instant, time_before - instant);
  }

  void stop(double time, double time_before) {
    const double slack = time_slack(time, same_time_);
    if (time < alignment_.from - slack || time > alignment_.to + slack || time < last_) return;
    // A key that all but meets an end of the stretch stands for that end.
    if (std::isfinite(last_) && time - last_ > slack) fill(time, time_before);
    if (time == alignment_.from || time == alignment_.to) time_before = nearest_key(time_before);
    sample(time, time_before);
    last_ = time;
    last_before_ = time_before;
  }

  [[nodiscard]] double nearest_key(double time_before) const {
    if (before_.empty()) return time_before;
    const double slack = time_slack(time_before, same_time_);
    const auto [last, fraction] = before_.times().locate(time_before);
    const double key = before_.times()[last + (fraction > 0.5f ? 1 : 0)];
    return std::abs(key - time_before) <= slack ? key : time_before;
  }

  const Curve<T>& before_;
  const Curve<T>& after_;
  const T& rest_before_;
  const T& rest_after_;
  const Alignment& alignment_;
  double same_time_;
  Visit visit_;
  double last_ = -HUGE_VAL;
  double last_before_ = 0;
};

template <class Measure, class T, class Visit>
void walk_keys(const Curve<T>& before, const T& rest_before, const Curve<T>& after, const T& rest_after,
               const Alignment& alignment, double same_time, Visit visit) {
  KeyWalk<T, Measure, Visit>(before, rest_before, after, rest_after, alignment, same_time, std::move(visit)).run();
}

}  // namespace gambol::detail
