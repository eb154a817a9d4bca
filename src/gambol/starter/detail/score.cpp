#include "gambol/starter/detail/score.h"

namespace gambol::detail {
namespace {

constexpr float kUnseenSeconds = 1;  // Of standing, at either end.
constexpr int kForEver = 1 << 20;
constexpr float kFirstSwing = 0.43f;  // From standing.
constexpr float kElbowLag = 0.07f;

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
  footfalls_[side].push_back(
      {place_ + aside, radians(heading_ + outwards(side) * gait.toe_out), now_, kForEver, gait.swing, gait.strike, {}});
}

Score& Score::step(const Gait& gait, float turn, float bearing) {
  footfalls_[side_].back().up = now_ + (standing_ ? 0 : tick_of(gait_.overlap));
  footfalls_[1 - side_].back().push = gait.push;
  now_ += whole_frames(standing_ ? std::min(gait.period, kFirstSwing) : gait.period);
  place_ += gait.length * direction_of(radians(heading_ + turn / 2 + bearing));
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
  if (gait.overlap > 0) pushing.key(strike - 0.38f * gait.period, gait.passing_knee).key(strike, gait.passing_knee + 4);
  pushing.key(lift, gait.push.knee);
  channels.sides[side_].knee.key(strike, gait.strike.knee).key(strike + gait.strike.loading, gait.strike.loaded_knee);

  // The limbs are furthest apart at the strike in a walk, and just after take-off in a run.
  const float apart = strike + std::min(0.75f * gait.overlap, -0.02f);
  channels.heading.key(strike + gait.overlap / 2, heading_ - turn / 2);
  channels.hip_turn.key(apart, -out * gait.hip_turn);
  channels.hip_roll.key(strike + gait.strike.loading, out * gait.hip_drop);
  channels.chest_turn.key(apart + 0.02f, out * gait.chest_turn);
  channels.lean.key(strike, gait.lean);
  channels.gaze_down.key(strike, 3);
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

Score& Score::steps(int count, const Gait& gait, float turn_each) {
  for (int made = 0; made < count; ++made) step(gait, turn_each);
  return *this;
}

Score& Score::spring(const Gait& gait) {
  now_ += whole_frames(gait.period);
  place_ += gait.length * direction_of(radians(heading_));
  for (const int side : {kLeft, kRight}) {
    footfalls_[side].back().up = now_ + tick_of(gait.overlap);
    footfalls_[side].back().push = gait.push;
    plant(side, gait);
  }
  return *this;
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
  for (Spline* level :
       {&channels.hip_turn, &channels.hip_roll, &channels.chest_turn, &channels.lean, &channels.gaze_turn,
        &channels.gaze_down, &channels.breath, &channels.shift_left, &channels.shift_ahead})
    level->key(time, 0);
  for (Channels::Side& side : channels.sides) {
    side.knee.key(time, still.passing_knee);
    side.arm_twist.key(time, still.arm_twist.mean);
  }
  return key_arms(time, still.arm.mean, still.elbow.mean, still.arm_spread);
}

Score& Score::key_arms(float time, float arm, float elbow, float spread) {
  for (Channels::Side& side : channels.sides) {
    side.arm.key(time, arm);
    side.elbow.key(time + kElbowLag, elbow);
    side.arm_spread.key(time, spread);
  }
  return *this;
}

Score& Score::finish() {
  last_ = now_;
  if (!standing_) steps(unseen_steps(gait_), Gait(gait_)).step(walking(0));
  return stand(kUnseenSeconds);
}

}  // namespace gambol::detail
