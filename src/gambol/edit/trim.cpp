#include "gambol/edit/trim.h"

#include <fmt/core.h>

#include "gambol/edit/detail/whole_clip.h"

namespace gambol {
namespace {

constexpr double kMostKeys = 1e7;

// A cubic is a weighted sum of its values and slopes, component by component.
Vec3 plus(const Vec3& sum, const Vec3& term, float weight) { return sum + term * weight; }
Quat plus(const Quat& sum, const Quat& term, float weight) { return Quat(Vec4(sum.coeffs() + term.coeffs() * weight)); }
Weights plus(Weights sum, const Weights& term, float weight) {
  for (std::size_t index = 0; index < std::min(sum.size(), term.size()); ++index) sum[index] += term[index] * weight;
  return sum;
}

/// The slope of a cubic curve at a time that is on none of its keys.
template <class T>
T slope_at(const Curve<T>& curve, double time) {
  const auto [key, t] = curve.times().locate(time);
  const T& from = curve.values()[key];
  T zero = plus(from, from, -1);
  if (t == 0) return zero;  // Beyond the ends.
  const T &to = curve.values()[key + 1], &leaving = curve.out_slopes()[key], &arriving = curve.in_slopes()[key + 1];
  const auto seconds = static_cast<float>(curve.times()[key + 1] - curve.times()[key]);
  const T by_values = plus(zero, plus(to, from, -1), 6 * t * (1 - t) / seconds);
  T slope = plus(plus(by_values, leaving, (1 - t) * (1 - 3 * t)), arriving, t * (3 * t - 2));
  if constexpr (std::same_as<T, Quat>) {  // The new key is of unit length, where the cubic was not.
    const Quat by_slopes = plus(plus(zero, leaving, 1 - t), arriving, -t);
    const Quat raw = plus(plus(from, plus(to, from, -1), t * t * (3 - 2 * t)), by_slopes, seconds * t * (1 - t));
    slope.coeffs() /= std::max(raw.norm(), 1e-6f);
  }
  return slope;
}

/// For a curve with no keys of its own in the span: one that is computed, or that repeats there.
template <class T>
Curve<T> sampled_part(const Curve<T>& curve, double from, double to, double fps) {
  const double steps = std::ceil((to - from) * fps - 0.02);
  if (!(steps < kMostKeys)) throw Error("a repeating curve would take too many keys", "trim to a shorter span");
  std::vector<double> times;
  std::vector<T> values;
  for (int frame = 0; frame <= steps; ++frame) {
    times.push_back(std::min(frame / fps, to - from));
    values.push_back(curve.at(from + times.back()));
  }
  return {KeyTimes(std::move(times)), std::move(values),
          curve.interpolation() == Interpolation::Step ? Interpolation::Step : Interpolation::Linear};
}

template <class T>
Curve<T> part_of(const Curve<T>& curve, double from, double to, double fps) {
  if (curve.empty()) return {};
  // Files store times as floats, so a key this near to a cut is on it.
  const double slack = 1e-6 + 2e-7 * std::max(std::abs(from), std::abs(to));
  const auto goes_on = [](Extrapolation mode) {
    return mode == Extrapolation::Repeat || mode == Extrapolation::Oscillate;
  };
  if (curve.kind() == CurveKind::Procedural || (from < curve.start() - slack && goes_on(curve.before())) ||
      (to > curve.end() + slack && goes_on(curve.after())))
    return sampled_part(curve, from, to, fps);

  const bool cubic = curve.interpolation() == Interpolation::Cubic;
  std::vector<double> times;
  std::vector<T> values, in_slopes, out_slopes;
  const auto cut_at = [&](double time) {
    if (!curve.covers(time)) return;
    times.push_back(time - from);
    values.push_back(curve.at(time));
    if (!cubic) return;
    in_slopes.push_back(slope_at(curve, time));
    out_slopes.push_back(in_slopes.back());
  };
  std::size_t key = 0;
  while (key < curve.size() && curve.times()[key] < from - slack) ++key;
  if (key == curve.size() || curve.times()[key] > from + slack) cut_at(from);
  for (; key < curve.size() && curve.times()[key] <= to + slack; ++key) {
    const double time = curve.times()[key] - from < slack ? 0 : std::min(curve.times()[key], to) - from;
    if (!times.empty() && time <= times.back()) continue;
    times.push_back(time);
    values.push_back(curve.values()[key]);
    if (!cubic) continue;
    // The outer slopes of the end keys meant nothing, and must not bend a stretch that was held.
    const auto slope = [&](const T& own, bool used) { return used ? own : plus(own, own, -1); };
    in_slopes.push_back(slope(curve.in_slopes()[key], key > 0));
    out_slopes.push_back(slope(curve.out_slopes()[key], key + 1 < curve.size()));
  }
  if (times.empty() || (curve.size() > 1 && times.back() < to - from - slack)) cut_at(to);
  if (times.empty()) return {};
  Curve<T> part = cubic ? Curve<T>(KeyTimes(std::move(times)), std::move(values), in_slopes, out_slopes)
                        : Curve<T>(KeyTimes(std::move(times)), std::move(values), curve.interpolation());
  const auto kept = [&](Extrapolation mode) { return goes_on(mode) ? Extrapolation::Constant : mode; };
  return part.extrapolate(kept(curve.before()), kept(curve.after()));
}

/// The keys before `start` become the ones after it, mirrored through the value there.
template <class T>
void continue_backwards(Curve<T>& curve, double start) {
  if (curve.size() < 2) return;
  std::vector<T> values(curve.values().begin(), curve.values().end());
  const T pivot = curve.at(start);
  for (std::size_t key = 0; key < values.size() && curve.times()[key] < start - 1e-5; ++key)
    values[key] = Arithmetic<T>::add(pivot, Arithmetic<T>::subtract(pivot, curve.at(2 * start - curve.times()[key])));
  curve = Curve<T>(curve.times(), std::move(values), curve.interpolation());
}

}  // namespace

Clip trim(const Clip& clip, double from, double to) {
  const double start = clip.start(), end = clip.end();
  // People write 0.333 for a frame at a third of a second.
  const auto on_frame = [&](double time) {
    const double frame = (time - start) * clip.fps;
    return std::abs(frame - std::round(frame)) < 0.05 ? start + std::round(frame) / clip.fps : time;
  };
  if (!(from <= to) || on_frame(from) > end + 1e-6 || on_frame(to) < start - 1e-6)
    throw Error(fmt::format("clip \"{}\" runs from {:g} to {:g} s, and has nothing from {:g} to {:g} s", clip.name,
                            start, end, from, to),
                "give a start and a later end within it");
  from = std::clamp(on_frame(from), start, end);
  to = std::clamp(on_frame(to), from, end);

  Clip part{.name = clip.name, .fps = clip.fps, .labels = detail::labels_within(clip.labels, from, to)};
  for (const Track& track : clip.tracks)
    part.tracks.push_back({part_of(track.translation, from, to, clip.fps), part_of(track.rotation, from, to, clip.fps),
                           part_of(track.scale, from, to, clip.fps), part_of(track.weights, from, to, clip.fps)});
  for (const Contact& contact : clip.contacts)
    if (contact.to > from && contact.from < to)
      part.contacts.push_back({contact.joint, std::max(contact.from, from) - from, std::min(contact.to, to) - from});
  return part;
}

Clip without_calibration_pose(const Skeleton& skeleton, Clip clip) {
  const auto body = find_body(skeleton);
  if (!body) return clip;
  const double start = detail::first_real_frame({skeleton, *body}, clip);
  if (start == clip.start()) return clip;
  for (Track& track : clip.tracks) {
    continue_backwards(track.translation, start);
    continue_backwards(track.rotation, start);
  }
  return clip;
}

}  // namespace gambol
