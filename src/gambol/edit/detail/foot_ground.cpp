#include "gambol/edit/detail/foot_ground.h"

#include "gambol/edit/detail/offset_curve.h"

namespace gambol::detail {
namespace {

constexpr float kFade = 0.3f;         // Seconds.
constexpr float kBump = 0.04f;        // Metres. Ground further from a foothold's plane is another tread.
constexpr float kFastestLift = 1.3f;  // Metres per second that may be added to a foot's own rise and fall.
constexpr float kDetourStep = 0.015f;
constexpr float kMostPitch = 0.5f;  // Radians.

}  // namespace

FootGround::FootGround(const FootPaths& feet, const SoleHeights& soles, const FloorBelow& floor,
                       std::span<const Foothold> footholds, int side)
    : floor_(floor),
      heights_(soles),
      gauge_(floor, soles, feet.size),
      count_(feet.frames()),
      fps_(feet.fps),
      size_(feet.size),
      held_(count_) {
  for (const Foothold& foothold : footholds)
    if (foothold.plant.side == side)
      std::fill(held_.begin() + foothold.plant.first, held_.begin() + foothold.plant.last, &foothold);
  swings_ = runs_of(count_, [&](int frame) { return held_[frame] == nullptr; });
}

std::vector<Vec2> FootGround::tilts() const {
  std::vector<Vec2> tilts(count_, Vec2::Zero());
  for (int frame = 0; frame < count_; ++frame)
    if (const Foothold* foothold = held_[frame])
      tilts[frame] = on_ground(rotation_log(rotation_between(Vec3::UnitY(), from_ground(-foothold->slope, 1))));
  for (const Run& swing : swings_) {
    const Vec2 before = swing.first > 0       ? tilts[swing.first - 1]
                        : swing.last < count_ ? tilts[swing.last]
                                              : Vec2::Zero();
    const Vec2 after = swing.last < count_ ? tilts[swing.last] : before;
    for (int frame = swing.first; frame < swing.last; ++frame)
      tilts[frame] = before + (after - before) * smoothstep(static_cast<float>(frame + 1 - swing.first) /
                                                            static_cast<float>(swing.size() + 1));
  }
  return tilts;
}

Vec2 FootGround::planted_gaps(int frame, const Sole& sole) const {
  const Foothold& foothold = *held_[frame];
  const float slant = std::sqrt(1 + foothold.slope.squaredNorm());
  const auto gap = [&](const Vec3& point, float height) {
    float ground = foothold.height_at(point);
    if (const auto real = floor_(from_ground(on_ground(point), ground + 2 * kBump * size_)))
      ground = std::abs(*real - ground) < kBump * size_ ? *real : ground;
    return point.y() - ground - height * slant;
  };
  return {gap(sole.ankle, heights_.ankle), gap(sole.toe, heights_.toe)};
}

std::vector<float> FootGround::pitches(std::span<const Sole> soles, const std::vector<bool>& toes_down) const {
  const auto to_flat = [&](int frame) {
    const Foothold& foothold = *held_[frame];
    const Sole& settled = soles[foothold.plant.settled];
    const Vec3 to_foothold = from_ground(on_ground(foothold.centre - (settled.ankle + settled.toe) / 2) +
                                         on_ground(settled.toe - soles[frame].toe));
    const Vec2 gaps = planted_gaps(frame, soles[frame].moved(to_foothold));
    const float length = on_ground(soles[frame].toe - soles[frame].ankle).norm();
    return length < 0.05f * size_ ? 0 : std::clamp((gaps.y() - gaps.x()) / length, -kMostPitch, kMostPitch);
  };
  OffsetCurve pitch(count_, kFade * fps_);
  for (const Run& plant : runs_of(count_, [&](int frame) { return held_[frame] != nullptr; })) {
    const Foothold& foothold = *held_[plant.first];
    const int settled = foothold.plant.settled;
    const Vec2 forward = on_ground(soles[settled].toe - soles[settled].ankle).normalized();
    // A raised heel is left as it is, unless it is the slope that would raise it a second time.
    const float least = std::min(std::atan(foothold.slope.dot(forward)), 0.0f);
    const float whole = toes_down[settled] ? std::max(to_flat(settled), least) : 0;
    for (int frame = plant.first; frame < plant.last; ++frame) {
      if (frame == settled) pitch.pin(frame, whole);
      pitch.keep_above(frame, toes_down[frame] ? std::max(to_flat(frame), whole) : whole);
    }
  }
  return pitch.solve();
}

float FootGround::top(const Run& swing, const Sole& sole) const {
  float highest = sole.toe.y();
  if (swing.first > 0) highest = std::max(highest, held_[swing.first - 1]->centre.y());
  if (swing.last < count_) highest = std::max(highest, held_[swing.last]->centre.y());
  return highest + 0.5f * size_;
}

std::vector<Vec3> FootGround::detours(std::span<const Sole> soles, std::span<const Vec2> ahead) const {
  OffsetCurve back(count_, kFade * fps_), forth(count_, kFade * fps_);
  std::vector<Vec3> ways(count_, Vec3::Zero());
  for (int frame = 0; frame < count_; ++frame)
    for (OffsetCurve* curve : {&back, &forth})
      held_[frame] != nullptr ? curve->pin(frame, 0) : curve->keep_above(frame, 0);
  for (const Run& swing : swings_) {
    if (swing.first == 0 || swing.last == count_) continue;
    const Sole &start = soles[swing.first - 1], &end = soles[swing.last];
    const Vec3 way = from_ground(on_ground(end.toe - start.toe).normalized());
    const float start_lift = -planted_gaps(swing.first - 1, start).minCoeff(),
                end_lift = -planted_gaps(swing.last, end).minCoeff();
    for (int frame = swing.first; frame < swing.last; ++frame) {
      const int since = frame + 1 - swing.first, until = swing.last - frame;
      const bool early = since <= until;
      const float lift =
          std::lerp(start_lift, end_lift, smoothstep(static_cast<float>(since) / static_cast<float>(since + until))) +
          size_ * (0.01f + kFastestLift * static_cast<float>(std::min(since, until) - 1) / fps_);
      const Vec3 retreat = early ? Vec3(-way) : way;
      const float most = retreat.dot((early ? start : end).toe - soles[frame].toe);
      const auto clears = [&](float metres) {
        return gauge_.gap(soles[frame].moved(metres * retreat), ahead[frame], top(swing, soles[frame])) + lift >
               -0.03f * size_;
      };
      float metres = 0;
      while (metres < most && !clears(metres)) metres += kDetourStep * size_;
      (early ? back : forth).keep_above(frame, std::clamp(metres, 0.0f, std::max(most, 0.0f)));
      ways[frame] = way;
    }
  }
  const std::vector<float> backs = back.solve(), forths = forth.solve();
  for (int frame = 0; frame < count_; ++frame) ways[frame] *= forths[frame] - backs[frame];
  return ways;
}

std::vector<float> FootGround::gaps(std::span<const Sole> soles, std::span<const Vec2> ahead) const {
  std::vector<float> gaps(count_);
  for (int frame = 0; frame < count_; ++frame)
    if (held_[frame] != nullptr) gaps[frame] = planted_gaps(frame, soles[frame]).minCoeff();
  for (const Run& swing : swings_) {
    for (int frame = swing.first; frame < swing.last; ++frame)
      gaps[frame] = gauge_.gap(soles[frame], ahead[frame], top(swing, soles[frame]));
    // An edge that is passed between two frames must be cleared on both.
    const std::vector<float> own(gaps.begin() + swing.first, gaps.begin() + swing.last);
    for (int frame = swing.first + 1; frame < swing.last; ++frame) {
      const float between = gauge_.gap_between(soles[frame - 1], soles[frame], ahead[frame], top(swing, soles[frame]));
      const float least = std::min(own[frame - 1 - swing.first], own[frame - swing.first]);
      if (between < least - 0.01f * size_)
        for (const int end : {frame - 1, frame}) gaps[end] = std::min(gaps[end], between);
    }
  }
  return gaps;
}

}  // namespace gambol::detail
