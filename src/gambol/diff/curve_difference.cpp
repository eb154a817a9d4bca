#include "gambol/diff/curve_difference.h"

#include "gambol/diff/detail/key_walk.h"
#include "gambol/rig/skinning.h"

namespace gambol {
namespace {

using detail::time_slack;

/// Turns differences, given in order of time, into spans.
class SpanFinder {
 public:
  explicit SpanFinder(double same_time) : same_time_(same_time) {}

  void agree(double time) {
    if (open_) spans_.back().to = time;
    open_ = false;
    last_agreed_ = time;
  }

  void differ(double time, float difference) {
    if (!open_) {
      const bool jumps = !last_agreed_ || time - *last_agreed_ <= time_slack(time, same_time_);
      const double from = jumps ? time : *last_agreed_;
      // Curves that only cross each other do not end a span.
      if (spans_.empty() || from - spans_.back().to > time_slack(time, same_time_)) spans_.push_back({.from = from});
      open_ = true;
    }
    DifferingSpan& span = spans_.back();
    span.to = time;
    if (difference <= span.max) return;
    span.max = difference;
    span.peak = time;
  }

  [[nodiscard]] std::vector<DifferingSpan> take() { return std::move(spans_); }

 private:
  std::vector<DifferingSpan> spans_;
  std::optional<double> last_agreed_;
  double same_time_;
  bool open_ = false;
};

/// Whether the largest difference must lie on a key that both have, so that nothing need be interpolated.
template <class T>
bool keys_line_up(const Curve<T>& before, const Curve<T>& after, const Alignment& alignment, double same_time) {
  if (!alignment.map.empty() || before.size() != after.size() || before.size() < 2 ||
      before.interpolation() != Interpolation::Linear || after.interpolation() != Interpolation::Linear)
    return false;
  const auto same = [=](double a, double b) { return std::abs(a - b) <= time_slack(a, same_time); };
  if ((std::isfinite(alignment.from) && !same(after.start(), alignment.from)) ||
      (std::isfinite(alignment.to) && !same(after.end(), alignment.to)))
    return false;
  for (std::size_t key = 0; key < before.size(); ++key)
    if (!same(before.times()[key], after.times()[key])) return false;
  return true;
}

/// A test that is cheaper than measuring, and never passes what is over the tolerance.
template <class T>
bool plainly_agree(const T& before, const T& after, float tolerance) {
  if constexpr (std::same_as<T, Quat>)
    return std::min((before.coeffs() - after.coeffs()).squaredNorm(),
                    (before.coeffs() + after.coeffs()).squaredNorm()) <= square(0.49f * radians(tolerance));
  else
    return before == after;
}

template <class Measure, class T>
std::vector<DifferingSpan> find_spans(const Curve<T>& before, const T& rest_before, const Curve<T>& after,
                                      const T& rest_after, float tolerance, const Alignment& alignment,
                                      double same_time) {
  if (before.empty() && after.empty()) return {};
  SpanFinder finder(same_time);
  const auto visit = [&](double time, const T& early, const T& late, float allowance) {
    const float difference = plainly_agree(early, late, tolerance) ? 0 : Measure{}(early, late);
    if (difference > tolerance + allowance)
      finder.differ(time, difference);
    else
      finder.agree(time);
  };
  if (keys_line_up(before, after, alignment, same_time))
    for (std::size_t key = 0; key < after.size(); ++key)
      visit(after.times()[key], before.values()[key], after.values()[key], 0);
  else
    detail::walk_keys<Measure>(before, rest_before, after, rest_after, alignment, same_time, visit);
  return finder.take();
}

}  // namespace

std::string_view channel_name(Channel channel) {
  constexpr std::array<std::string_view, 4> kNames = {"translation", "rotation", "scale", "weights"};
  return kNames[static_cast<std::size_t>(channel)];
}

float degrees_between(const Quat& before, const Quat& after) {
  const Quat turn = after * before.conjugate();
  return degrees(2 * std::atan2(turn.vec().norm(), std::abs(turn.w())));
}

template <class T>
std::vector<DifferingSpan> differing_spans(const Curve<T>& before, const T& rest_before, const Curve<T>& after,
                                           const T& rest_after, float tolerance, const Alignment& alignment,
                                           double same_time) {
  return find_spans<detail::Distance>(before, rest_before, after, rest_after, tolerance, alignment, same_time);
}

#define GAMBOL_CURVE_OF(T)                                                                                         \
  template std::vector<DifferingSpan> differing_spans(const Curve<T>&, const T&, const Curve<T>&, const T&, float, \
                                                      const Alignment&, double);
GAMBOL_CURVE_OF(float)
GAMBOL_CURVE_OF(Vec3)
GAMBOL_CURVE_OF(Quat)
GAMBOL_CURVE_OF(Weights)
#undef GAMBOL_CURVE_OF

std::vector<JointMotion> joint_motions(const Character& character, const Clip& clip) {
  static const Track kStill;
  const Skeleton& skeleton = character.skeleton;
  std::vector<JointMotion> motions(skeleton.size());
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    JointMotion& motion = motions[joint];
    motion.track = joint < std::ssize(clip.tracks) ? &clip.tracks[joint] : &kStill;
    motion.rest = skeleton[joint].rest;
    if (const int parent = skeleton.parent(joint); parent >= 0) {
      // What is hidden at rest by a scale of 0 may be shown by a clip.
      const float stretch = motions[parent].rest.scale.cwiseAbs().maxCoeff();
      motion.metres_per_unit = motions[parent].metres_per_unit * (stretch > 1e-6f ? stretch : 1);
    }
  }
  for (const Part& part : character.parts)
    if (Weights& weights = motions[part.joint].rest_weights; weights.empty())
      weights = morph_weights(character, part, nullptr, 0);
  return motions;
}

std::vector<DifferingSpan> differing_spans(const JointMotion& before, const JointMotion& after, Channel channel,
                                           const Tolerances& tolerances, const Alignment& alignment) {
  const Track &early = *before.track, &late = *after.track;
  if (channel == Channel::Rotation)
    return differing_spans(early.rotation, before.rest.rotation, late.rotation, after.rest.rotation, tolerances.degrees,
                           alignment, tolerances.seconds);
  if (channel == Channel::Weights)
    return differing_spans(early.weights, before.rest_weights, late.weights, after.rest_weights, tolerances.weight,
                           alignment, tolerances.seconds);
  if (channel == Channel::Scale) {
    const float size = after.rest.scale.cwiseAbs().maxCoeff();
    return find_spans<detail::LargestAxis>(early.scale, before.rest.scale, late.scale, after.rest.scale,
                                           tolerances.scale * (size > 1e-6f ? size : 1), alignment, tolerances.seconds);
  }
  std::vector<DifferingSpan> spans =
      differing_spans(early.translation, before.rest.translation, late.translation, after.rest.translation,
                      tolerances.metres() / after.metres_per_unit, alignment, tolerances.seconds);
  for (DifferingSpan& span : spans) span.max *= after.metres_per_unit;
  return spans;
}

}  // namespace gambol
