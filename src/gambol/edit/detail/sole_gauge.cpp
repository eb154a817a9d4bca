#include "gambol/edit/detail/sole_gauge.h"

namespace gambol::detail {
namespace {

constexpr float kOpenAir = 2;    // Metres. Any more room is as good.
constexpr float kRiser = 0.06f;  // Ground that is this much higher under a foot's end than under its joint is a step.
constexpr float kOverNosing = 0.015f;
constexpr float kSpacing = 0.03f;

}  // namespace

float SoleGauge::gap(const Sole& sole, const Vec2& ahead, float top) const {
  const Vec3 along = sole.toe - sole.ankle;
  const Vec2 forward = (on_ground(along) + 0.02f * size_ * ahead).normalized();
  // Toes that point down hang below their joint.
  const float droop = kToeLength * size_ * std::max(-along.normalized().y() - 0.4f, 0.0f);
  float least = kOpenAir * size_;
  const auto measure = [&](const Vec3& joint, float height, float reach, float hanging) {
    const auto under = floor_(from_ground(on_ground(joint), top));
    const auto at_end = floor_(from_ground(on_ground(joint) + reach * size_ * forward, top));
    const float bottom = joint.y() - height;
    if (under) least = std::min(least, bottom - *under);
    if (at_end && (!under || *at_end > *under + kRiser * size_))
      least = std::min(least, bottom - hanging - kOverNosing * size_ - *at_end);
  };
  measure(sole.ankle, soles_.ankle, -kHeelLength, 0);
  measure(sole.toe, soles_.toe, kToeLength, droop);
  return least;
}

float SoleGauge::gap_between(const Sole& from, const Sole& to, const Vec2& ahead, float top) const {
  const int pieces = std::clamp(static_cast<int>(on_ground(to.toe - from.toe).norm() / (kSpacing * size_)) + 1, 2, 16);
  float least = INFINITY;
  for (int piece = 1; piece < pieces; ++piece) {
    const float share = static_cast<float>(piece) / static_cast<float>(pieces);
    const Sole between{from.ankle + share * (to.ankle - from.ankle), from.toe + share * (to.toe - from.toe)};
    least = std::min(least, gap(between, ahead, top));
  }
  return least;
}

}  // namespace gambol::detail
