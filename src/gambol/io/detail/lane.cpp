#include "gambol/io/detail/lane.h"

#include "gambol/io/formats/fbx/euler.h"
#include "gambol/io/formats/fbx/key_curve.h"

namespace gambol::detail {
namespace {

using fbx::Quatd;

Quatd unit(const Numbers& numbers) {
  return numbers.squaredNorm() > 1e-24 ? Quatd(numbers.normalized()) : Quatd::Identity();
}

/// The key after the last one at or before `time`.
Strand::const_iterator key_after(const Strand& strand, double time) {
  return std::ranges::upper_bound(strand, time + time_slack(time), {}, &Key::time);
}

Numbers cubic(const Key& from, const Key& to, double share) {
  const double length = to.time - from.time;
  const bool weighted = from.out_weight != Key().out_weight || to.in_weight != Key().in_weight;
  const double t = weighted ? fbx::parameter_at(share, from.out_weight, 1 - to.in_weight) : share, rest = 1 - t;
  const Numbers second = from.value + length * from.out_weight * from.out;
  const Numbers third = to.value - length * to.in_weight * to.in;
  return rest * rest * (rest * from.value + 3 * t * second) + t * t * (3 * rest * third + t * to.value);
}

/// Rotations that are stored whole take the shortest way between keys.
Numbers strand_at(const Strand& strand, double time, const Space& space, bool whole) {
  const auto next = key_after(strand, time);
  if (next == strand.begin()) return next->value;
  const Key& from = *(next - 1);
  if (next == strand.end() || time <= from.time + time_slack(time) || from.shape == Key::Shape::Step) return from.value;
  if (from.shape == Key::Shape::Leap) return next->value;
  const double share = (time - from.time) / (next->time - from.time);
  if (from.shape == Key::Shape::Cubic) {
    const Numbers value = cubic(from, *next, share);
    return space.kind == Space::Kind::Quaternion ? unit(value).coeffs() : value;
  }
  if (!whole || !space.turns()) return from.value + share * (next->value - from.value);
  return space.from_common(space.mix(space.to_common(from.value), space.to_common(next->value), share), from.value);
}

}  // namespace

Numbers Space::to_common(const Numbers& own) const {
  if (!turns()) return (Numbers() << place * own.head<3>(), own[3]).finished();
  const Quatd turn = kind == Kind::Euler ? fbx::from_euler({own[0], own[1], own[2]}, order) : unit(own);
  return (before * turn * after).coeffs();
}

Numbers Space::from_common(const Numbers& common, const Numbers& near) const {
  if (!turns()) return (Numbers() << place.inverse() * common.head<3>(), common[3]).finished();
  const Quatd turn = before.conjugate() * unit(common) * after.conjugate();
  if (kind == Kind::Quaternion) return turn.coeffs() * (turn.coeffs().dot(near) < 0 ? -1 : 1);
  const fbx::Triple angles = fbx::to_euler(turn, {near[0], near[1], near[2]}, order);
  return {angles[0], angles[1], angles[2], 0};
}

Numbers Space::mix(const Numbers& from, const Numbers& to, double share) const {
  if (turns()) return Quatd(from).slerp(share, Quatd(to)).normalized().coeffs();
  return from + share * (to - from);
}

bool Space::is_like(const Space& other) const {
  constexpr double kRounding = 2e-5;
  const double size = place.linear().norm();
  return kind == other.kind && order == other.order && before.angularDistance(other.before) < kRounding &&
         after.angularDistance(other.after) < kRounding &&
         (place.linear() - other.place.linear()).norm() <= kRounding * size &&
         (place.translation() - other.place.translation()).norm() <= kRounding * std::max(size, 1.0);
}

Numbers Keys::at(double time) const {
  if (strands.size() == 1) return strands[0].empty() ? rest : strand_at(strands[0], time, space, true);
  Numbers value = rest;
  for (int number = 0; number < std::ssize(strands); ++number)
    if (!strands[number].empty()) value[number] = strand_at(strands[number], time, space, false)[number];
  return value;
}

std::optional<Key::Shape> Keys::shape_at(std::size_t strand, double time) const {
  const auto next = key_after(strands[strand], time);
  if (next == strands[strand].begin() || next == strands[strand].end()) return std::nullopt;
  return (next - 1)->shape;
}

void Keys::add_times(std::vector<double>& times) const {
  for (const Strand& strand : strands) {
    const auto middle = std::ssize(times);
    for (const Key& key : strand) times.push_back(key.time);
    if (std::is_sorted(times.begin(), times.begin() + middle))
      std::inplace_merge(times.begin(), times.begin() + middle, times.end());
  }
}

void settle_times(std::vector<double>& times) {
  if (!std::ranges::is_sorted(times)) std::ranges::sort(times);
  const auto one = [](double first, double second) { return second - first <= time_slack(first); };
  times.erase(std::unique(times.begin(), times.end(), one), times.end());
}

}  // namespace gambol::detail
