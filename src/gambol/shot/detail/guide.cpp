#include "gambol/shot/detail/guide.h"

#include "gambol/edit/detail/signal.h"

namespace gambol::detail {
namespace {

constexpr float kLongLeg = 2.25f;  // Turn zones. A leg this long has a straight middle.

/// The heading at each knot: as given, or between its two chords and nearer to the shorter.
std::vector<float> headings_at(const std::vector<Guide::Knot>& knots) {
  const int last = static_cast<int>(knots.size()) - 1;
  const auto chord = [&](int leg) -> Vec2 { return knots[leg + 1].at - knots[leg].at; };
  const auto reach = [&](int leg) { return std::sqrt(std::min(chord(leg).norm(), knots[leg + 1].turn_zone)); };
  std::vector<float> headings(knots.size());
  for (int knot = 1; knot < last; ++knot) {
    const float before = heading_of(chord(knot - 1)), turn = wrap_angle(heading_of(chord(knot)) - before);
    headings[knot] = before + turn * reach(knot - 1) / (reach(knot - 1) + reach(knot));
  }
  for (int knot = 0; knot <= last; ++knot) headings[knot] = knots[knot].heading.value_or(headings[knot]);
  if (last == 0) return headings;
  // A free end does not bend: it leans half as far from its chord as its neighbour does, the other way.
  for (const auto& [end, inner, leg] : {std::array{0, 1, 0}, std::array{last, last - 1, last - 1}}) {
    if (knots[end].heading) continue;
    const float along = heading_of(chord(leg));
    const bool inner_leans =
        (last > 1 || knots[inner].heading) && chord(leg).norm() < kLongLeg * knots[leg + 1].turn_zone;
    headings[end] = along - (inner_leans ? std::clamp(wrap_angle(headings[inner] - along) / 2, -0.4f, 0.4f) : 0);
  }
  return headings;
}

}  // namespace

Guide::Guide(std::span<const Knot> knots) {
  std::vector<Knot> apart;
  std::vector<std::size_t> stands_for;
  for (const Knot& knot : knots) {
    if (apart.empty() || (knot.at - apart.back().at).norm() >= kSamePlace) apart.push_back(knot);
    if (!apart.back().heading) apart.back().heading = knot.heading;
    stands_for.push_back(apart.size() - 1);
  }
  const std::vector<float> headings = headings_at(apart);
  points_ = {apart[0].at};
  distances_ = {0};
  headings_ = {headings[0]};
  std::vector<float> reached = {0};
  for (std::size_t knot = 1; knot < apart.size(); ++knot) {
    add_leg(apart[knot], headings[knot - 1], headings[knot]);
    reached.push_back(distances_.back());
  }
  unwrap(headings_);
  for (const std::size_t knot : stands_for) knot_distances_.push_back(reached[knot]);
}

void Guide::add_leg(const Knot& to, float from_heading, float to_heading) {
  constexpr float kTurnsBack = 2.0f;  // Radians from the chord. Past this a cubic would have a cusp.
  const float radius = std::min(to.turn_zone / 3, 0.35f + (to.at - points_.back()).norm() / 5);
  const auto quarter_turn = [&](float heading, float side) -> Vec2 {
    return radius * (direction_of(heading) + direction_of(heading + side * kPi / 2));
  };
  if (const float off = wrap_angle(heading_of(to.at - points_.back()) - from_heading); std::abs(off) > kTurnsBack) {
    const float side = std::copysign(1.0f, off);
    add_span(points_.back() + quarter_turn(from_heading, side), from_heading, from_heading + side * kPi / 2);
    from_heading += side * kPi / 2;
  }
  Vec2 end = to.at;
  float end_heading = to_heading;
  if (const float off = wrap_angle(to_heading - heading_of(to.at - points_.back())); std::abs(off) > kTurnsBack) {
    end_heading -= std::copysign(kPi / 2, off);
    end -= quarter_turn(end_heading, std::copysign(1.0f, off));
  }
  if (const Vec2 start = points_.back(), chord = end - start; chord.norm() >= kLongLeg * to.turn_zone) {
    // The straight part is set off to the side that the ends bulge to, so that they need no bend back.
    const float along = heading_of(chord);
    const auto beside = [&](float heading) -> Vec2 {
      return to.turn_zone * (direction_of(along) + 0.25f * wrap_angle(heading - along) * direction_of(along + kPi / 2));
    };
    const Vec2 first = start + beside(from_heading), second = end - beside(end_heading);
    const float straight = heading_of(second - first);
    add_span(first, from_heading, straight);
    add_span(second, straight, straight);
    from_heading = straight;
  }
  add_span(end, from_heading, end_heading);
  if (end != to.at) add_span(to.at, end_heading, to_heading);
}

void Guide::add_span(const Vec2& to, float from_heading, float to_heading) {
  const Vec2 from = points_.back(), chord = to - from;
  const Vec2 leaving = direction_of(from_heading) * chord.norm(), arriving = direction_of(to_heading) * chord.norm();
  const int pieces = std::clamp(static_cast<int>(chord.norm() / 0.05f), 4, 200);
  for (int piece = 1; piece <= pieces; ++piece) {
    const float t = static_cast<float>(piece) / static_cast<float>(pieces), u = 1 - t;
    const Vec2 point = from + smoothstep(t) * chord + t * u * (u * leaving - t * arriving);
    distances_.push_back(distances_.back() + (point - points_.back()).norm());
    points_.push_back(point);
    headings_.push_back(heading_of(6 * t * u * chord + u * (u - 2 * t) * leaving + t * (t - 2 * u) * arriving));
  }
}

std::pair<std::size_t, float> Guide::locate(float along) const {
  const std::size_t after = std::ranges::upper_bound(distances_, along) - distances_.begin();
  if (after == 0 || after == distances_.size()) return {after == 0 ? 0 : after - 1, 0};
  return {after - 1, (along - distances_[after - 1]) / (distances_[after] - distances_[after - 1])};
}

Vec2 Guide::position(float along) const {
  const auto [point, fraction] = locate(along);
  if (fraction == 0) return points_[point] + (along - distances_[point]) * direction_of(headings_[point]);
  return points_[point] + fraction * (points_[point + 1] - points_[point]);
}

float Guide::heading(float along) const {
  const auto [point, fraction] = locate(along);
  return fraction == 0 ? headings_[point] : std::lerp(headings_[point], headings_[point + 1], fraction);
}

}  // namespace gambol::detail
