#include "gambol/starter/detail/score.h"

namespace gambol::detail {
namespace {

constexpr float kUnseenSeconds = 1;  // Of standing, at either end.
constexpr int kForEver = 1 << 20;
constexpr float kFirstSwing = 0.43f;  // From standing.

/// Strikes fall on frames, so that a gait has the very same poses in every clip.
int whole_frames(float seconds) {
  return static_cast<int>(std::lround(seconds * kFrameRate)) * (kTickRate / kFrameRate);
}

/// Enough steps for the jolt of setting off or halting unseen to die away.
int unseen_steps(const Gait& gait) { return 2 * static_cast<int>(std::lround(1.45f / gait.period)); }

}  // namespace

Score::Score(const Gait& gait, int side) : side_(side) {
  for (const int foot : {kLeft, kRight}) {
    plant(foot, {});
    footfalls_[foot].back().down = -kForEver;
  }
  wait(kUnseenSeconds).key_neutral(now());
  if (gait.length > 0) steps(unseen_steps(gait), gait);
  first_ = now_;
}

void Score::plant(int side, const Gait& gait) {
  const Vec2 aside = turned({outwards(side) * gait.width / 2, 0}, radians(heading_));
  footfalls_[side].push_back({place_ + aside,
                              floor_,
                              radians(heading_ + outwards(side) * gait.toe_out),
                              now_,
                              kForEver,
                              gait.swing,
                              gait.strike,
                              {}});
}

Score& Score::step(const Gait& gait, float turn, float bearing) {
  footfalls_[side_].back().up = now_ + (standing_ ? 0 : tick_of(gait_.overlap));
  footfalls_[1 - side_].back().push = gait.push;
  now_ += whole_frames(standing_ && gait.swing.path.empty() ? std::min(gait.period, kFirstSwing) : gait.period);
  place_ += gait.length * direction_of(radians(heading_ + turn / 2 + bearing));
  floor_ += gait.rise;
  heading_ += turn;
  plant(side_, gait);
  key_step(gait, turn);
  gait_ = gait;
  standing_ = false;
  side_ = 1 - side_;
  return *this;
}

void Score::key_step(const Gait& gait, float turn) {
  const float strike = now(), lift = strike + gait.overlap, out = outwards(side_);
  Spline& pushing = channels.sides[1 - side_].knee;
  if (gait.overlap > 0)
    pushing.key(strike - 0.38f * gait.period, gait.passing_knee).key(strike, gait.passing_knee + gait.yielding);
  pushing.key(lift, gait.push.knee);
  channels.sides[side_].knee.key(strike, gait.strike.knee).key(strike + gait.strike.loading, gait.strike.loaded_knee);

  // The limbs are furthest apart at the strike in a walk, and just after take-off in a run.
  const float apart = strike + std::min(0.75f * gait.overlap, -0.02f);
  channels.heading.key(strike + gait.overlap / 2, heading_ - turn / 2);
  channels.hip_turn.key(apart, -out * gait.hip_turn);
  channels.hip_roll.key(strike + gait.strike.loading, out * gait.hip_drop);
  channels.chest_turn.key(apart + 0.02f, out * gait.chest_turn);
  channels.lean.key(strike, gait.lean);
  channels.gaze_down.key(strike, gait.gaze_down);
  for (Spline* still : {&channels.gaze_turn, &channels.breath, &channels.shift_left, &channels.shift_ahead})
    still->key(strike, 0);
  // Forearms that were carried high take a step longer to come down.
  const float carried = standing_ ? 0 : 0.4f * std::max(gait_.elbow.mean - gait.elbow.mean, 0.0f);
  for (const int side : {kLeft, kRight}) {
    const float phase = side == side_ ? -1 : 1;
    Channels::Side& own = channels.sides[side];
    own.arm.key(apart, gait.arm.at(phase));
    own.elbow.key(apart + kElbowLag * gait.period / 0.5f, gait.elbow.at(phase) + carried);
    own.arm_twist.key(apart + 0.03f, gait.arm_twist.at(phase));
    own.arm_spread.key(apart, gait.arm_spread * (1 - 0.15f * phase));
  }
}

Score& Score::steps(int count, const Gait& gait) {
  for (int made = 0; made < count; ++made) step(gait);
  return *this;
}

Score& Score::spring(const Gait& gait, float bearing) {
  now_ += whole_frames(gait.period);
  place_ += gait.length * direction_of(radians(heading_ + bearing));
  floor_ += gait.rise;
  for (const int side : {kLeft, kRight}) {
    footfalls_[side].back().up = now_ + tick_of(gait.overlap);
    footfalls_[side].back().push = gait.push;
    plant(side, gait);
  }
  return *this;
}

Score& Score::shift_foot(int side, float up, float down, const Vec2& to, const Gait& gait) {
  footfalls_[side].back().up = tick_of(up);
  footfalls_[side].back().push = gait.push;
  plant(side, gait);
  footfalls_[side].back().place = on_ground(spot({outwards(side) * to.x(), 0, to.y()}));
  footfalls_[side].back().down = tick_of(down);
  return *this;
}

Score& Score::advance(float metres) {
  place_ += metres * direction_of(radians(heading_));
  return *this;
}

Score& Score::carry_hips(float time) {
  carried_.emplace_back(tick_of(time), kForEver);
  return key_standing_hips(time);
}

Score& Score::key_hips(float time, const Vec3& offset) {
  channels.hips.key(time, spot(offset));
  return *this;
}

Score& Score::free_hips(float time) {
  carried_.back().second = tick_of(time);
  return key_standing_hips(time);
}

Score& Score::key_standing_hips(float time) {
  const Gait still;
  const Vec3 socket = hip_socket(kLeft);
  const float leg = std::sqrt(square(leg_span(radians(still.passing_knee))) - square(kStandingBalance) -
                              square(still.width / 2 - socket.x()));
  return key_hips(time, {0, kAnkleHeight + leg - socket.y(), kStandingBalance});
}

Score& Score::wait(float seconds) {
  now_ += whole_frames(seconds);
  standing_ = true;
  return *this;
}

Score& Score::stand(float seconds) {
  key_neutral(now() + std::min(seconds, 0.6f));
  return wait(seconds).key_neutral(now());
}

Score& Score::key_neutral(float time) {
  const Gait still;
  channels.heading.key(time, heading_);
  for (Spline* level : {&channels.hip_roll, &channels.breath, &channels.shift_left, &channels.shift_ahead})
    level->key(time, 0);
  for (Channels::Side& side : channels.sides) {
    side.knee.key(time, still.passing_knee);
    side.knee_out.key(time, 0);
    side.rock.key(time, 0);
  }
  channels.key_trunk(time, {}).key_gaze(time, 0, 0).key_arms(time, {});
  return *this;
}

Score& Score::key_arms(float time, float arm, float elbow, float spread) {
  for (Channels::Side& side : channels.sides) {
    side.arm.key(time, arm);
    side.elbow.key(time + kElbowLag, elbow);
    side.arm_spread.key(time, spread);
  }
  return *this;
}

Score& Score::label(std::string name, float from, float to, std::optional<float> peak) {
  const auto shown = [&](float time) { return std::round((time - time_of(first_)) * kFrameRate) / double{kFrameRate}; };
  labels_.push_back({std::move(name), shown(from), shown(to), peak ? std::optional(shown(*peak)) : std::nullopt});
  return *this;
}

Score& Score::prolong_label(float seconds) {
  labels_.back().to += std::round(seconds * kFrameRate) / kFrameRate;
  return *this;
}

Score& Score::begin() {
  first_ = now_;
  labels_.clear();
  return *this;
}

Score& Score::finish() {
  last_ = now_;
  if (!standing_) steps(unseen_steps(gait_), Gait(gait_)).step(walking(0));
  return carries_hips(now_) ? wait(kUnseenSeconds) : stand(kUnseenSeconds);
}

Vec3 Score::spot(const Vec3& offset) const {
  return from_ground(place_, floor_) + heading_rotation(radians(heading_)) * offset;
}

bool Score::carries_hips(int tick) const {
  return std::ranges::any_of(carried_, [&](const auto& span) { return tick >= span.first && tick <= span.second; });
}

float Score::lowest_floor() const {
  float lowest = INFINITY;
  for (const std::vector<Footfall>& foot : footfalls_)
    for (const Footfall& footfall : foot)
      if (footfall.up >= first_ && footfall.down <= last_) lowest = std::min(lowest, footfall.floor);
  return lowest;
}

}  // namespace gambol::detail
