#include "gambol/starter/detail/actions.h"

namespace gambol::detail {
namespace {

constexpr float kBreath = 3.6f;  // Seconds. Shorter ones are shallower.

/// Keys the weight on one leg, with the other knee slack.
void key_rest(Score& score, float time, int side, float amount) {
  Channels& channels = score.channels;
  const float out = outwards(side) * amount;
  channels.shift_left.key(time, 0.05f * out);
  channels.hip_roll.key(time, 3.5f * out);
  channels.hip_turn.key(time, 3 * out);
  channels.sides[side].knee.key(time, 9);
  channels.sides[1 - side].knee.key(time, 9 + 8 * amount);
  channels.sides[side].arm_spread.key(time + 0.15f, 8 + 2.5f * amount);
  channels.sides[1 - side].arm_spread.key(time + 0.15f, 8 - 1.5f * amount);
  channels.sides[side].elbow.key(time + 0.3f, 15 + 4 * amount);
  channels.sides[1 - side].elbow.key(time + 0.3f, 15);
}

/// The legs in the air, where they differ from a plain stride's.
struct LeapShape {
  std::vector<LegKey> leading, trailing;
  float landing_knee = 33;
};

/// A long low step to gather, the flight, and a landing that gives at the knee.
/// Returns the time of landing.
float leap(Score& score, float speed, float flight, Gait gather, const LeapShape& shape = {}) {
  gather.strike.knee = 28;
  gather.swing.clearance += 0.02f;
  gather.strike.loaded_knee = 68;
  gather.strike.loading = 0.13f;
  gather.lean += 7;
  score.step(gather);

  const float contact = 0.2f + 0.2f / speed;
  Gait air = running(speed);
  air.period = contact + flight;
  air.overlap = -flight;
  air.length = 0.94f * speed * air.period;
  air.push = {.angle = 58, .duration = 0.13f, .balance = 0.13f, .knee = 32};
  // The leading knee drives up and then reaches out, while the other leg trails until the landing.
  air.swing = {
      .point = 18,
      .clearance = 0.04f,
      .keys = {
          {0.23f, -3 - 4 * speed, 112}, {0.44f, 26, 104}, {0.68f, 28 + 5 * speed, 56}, {0.86f, 20 + 4 * speed, 28}}};
  if (!shape.leading.empty()) air.swing.keys = shape.leading;
  air.strike = {.angle = -20,
                .duration = 0.1f,
                .balance = 0.07f,
                .knee = shape.landing_knee,
                .loaded_knee = 62,
                .loading = 0.14f};
  air.hip_turn = 8;
  air.arm = {2, 54};
  air.elbow = {68, 10};
  air.arm_spread = 24;
  const float before = score.now(), take_off = before + contact;
  const int leading = score.next_side();
  score.step(air);
  const float landing = score.now();
  // The arms drive with the take-off, float, and come down with the landing.
  for (const int side : {kLeft, kRight}) {
    const float phase = side == leading ? -1 : 1;
    Channels::Side& own = score.channels.sides[side];
    own.arm.key(take_off + 0.13f, air.arm.at(phase)).key(landing - 0.06f, air.arm.at(0.62f * phase) - 4);
    own.elbow.key(take_off + 0.1f, air.elbow.at(phase) + 10).key(landing - 0.05f, air.elbow.at(phase) - 14);
    own.arm_spread.key(take_off + 0.1f, 18).key(landing - 0.1f, 30);
  }
  score.channels.lean.key(before + 0.1f, gather.lean + 2).key(take_off + 0.2f, 5).key(landing + 0.26f, 19);
  score.channels.gaze_down.key(take_off, -2).key(landing - 0.1f, 10);

  Gait recover = running(0.92f * speed);
  recover.overlap = -0.067f;
  recover.period = contact - recover.overlap;
  recover.length = 0.9f * speed * recover.period;
  recover.push.angle = 50;
  recover.push.knee = 36;
  const float trail = -22 - 6 * speed;
  recover.swing = {.point = 20,
                   .clearance = 0.04f,
                   .keys = {{0.17f, trail + 3, 37}, {0.42f, trail, 84}, {0.66f, 0.4f * trail, 114}, {0.86f, 16, 70}}};
  if (!shape.trailing.empty()) recover.swing.keys = shape.trailing;
  recover.strike.knee = 28;
  recover.lean = 15;
  recover.elbow.mean = 0.8f * recover.elbow.mean;
  score.step(recover);
  return landing;
}

}  // namespace

void key_glance(Score& score, float time, float turn, float down) {
  Channels& channels = score.channels;
  const float from = channels.gaze_turn.at(time), from_down = channels.gaze_down.at(time);
  channels.gaze_turn.key(time, from).key(time + 0.55f, 0.93f * turn).key(time + 1.1f, turn);
  channels.gaze_down.key(time, from_down).key(time + 0.28f, std::max(from_down, down) + 2).key(time + 0.7f, down);
  channels.chest_turn.key(time + 0.1f, channels.chest_turn.at(time)).key(time + 1, 0.18f * turn);
}

void key_breaths(Score& score, float from, float to) {
  const int count = std::max(1, static_cast<int>(std::lround((to - from) / kBreath)));
  const float each = (to - from) / count;
  for (int breath = 0; breath < count; ++breath)
    score.channels.breath.key(from + (breath + 0.42f) * each, std::min(each / kBreath, 1.0f))
        .key(from + (breath + 1) * each, 0);
}

void breathe(Score& score, float seconds) {
  const float start = score.now(), depth = std::min(seconds / kBreath, 1.0f);
  // Nobody stands quite still.
  Channels& channels = score.channels;
  channels.shift_left.key(start + 0.3f * seconds, 0.012f * depth).key(start + 0.75f * seconds, -0.008f * depth);
  channels.shift_ahead.key(start + 0.55f * seconds, 0.012f * depth);
  channels.gaze_turn.key(start + 0.6f * seconds, 3 * depth);
  score.key_arms(start + 0.5f * seconds, -1 + depth, 15 + 2 * depth, 8 + depth);
  score.wait(seconds).key_neutral(score.now());
  key_breaths(score, start, score.now());
}

void idle(Score& score) {
  const float start = score.now();
  key_rest(score, start + 1.3f, kLeft, 0.9f);
  key_rest(score, start + 3.9f, kLeft, 1);
  key_rest(score, start + 5.6f, kRight, 0.85f);
  key_rest(score, start + 7.9f, kRight, 0.95f);
  key_glance(score, start + 1.2f, 36, 0);
  key_glance(score, start + 3.2f, 4, 9);
  key_glance(score, start + 5.3f, -30, -2);
  key_glance(score, start + 7.6f, 0, 0);
  score.wait(9.4f).key_neutral(score.now());
  key_breaths(score, start, score.now());
}

void jump(Score& score) {
  constexpr float kFlight = 0.5333f;
  const float start = score.now(), crouch = start + 0.5f, take_off = start + 0.7667f, landing = take_off + kFlight;
  score.spring({.period = landing - start,
                .overlap = -kFlight,
                .push = {.angle = 42, .duration = 0.13f, .balance = 0.08f},
                .swing = {.point = 30, .keys = {{0.2f, -1, 17}, {0.55f, -3, 50}}},
                .strike = {.angle = -26, .duration = 0.1f, .balance = 0.08f, .knee = 27}});
  Channels& channels = score.channels;
  for (Channels::Side& side : channels.sides) {
    side.knee.key(crouch, 92).key(take_off - 0.1f, 62).key(take_off, 12);
    side.knee.key(landing, 27).key(landing + 0.19f, 80).key(landing + 0.7f, 14);
  }
  channels.lean.key(crouch - 0.03f, 38).key(take_off + 0.03f, 2).key(landing - 0.08f, 6).key(landing + 0.24f, 27);
  channels.shift_ahead.key(crouch, -0.2f).key(take_off - 0.05f, 0).key(landing, -0.03f).key(landing + 0.24f, -0.17f);
  channels.gaze_down.key(crouch, 4).key(take_off + 0.1f, -12).key(landing + 0.2f, 8);
  score.key_arms(crouch - 0.08f, -52, 18, 12).key_arms(take_off + 0.14f, 108, 62, 16);
  score.key_arms(landing + 0.22f, 22, 48, 16).key_arms(landing + 0.68f, -5, 14, 8);
  score.wait(0.35f).stand(0.7f);
}

void leap_from_walk(Score& score, float speed) {
  score.step(hurrying(speed + 0.25f)).step(running(1.95f));
  leap(score, 2.3f, 0.5f, running(2.25f));
  score.step(walking(speed + 0.2f));
}

void leap_from_run(Score& score, float speed) {
  Gait gather = running(speed);
  gather.overlap = -0.1f;
  leap(score, speed, 0.5333f, gather);
  score.step(running(0.92f * speed));
}

void hurdle(Score& score, float speed) {
  constexpr float kFlight = 0.65f;
  Gait gather = running(speed);
  gather.overlap = -0.1f;
  const float landing = leap(score, speed, kFlight, gather,
                             {{{0.2f, -18, 118}, {0.39f, 36, 118}, {0.62f, 62, 62}, {0.85f, 42, 40}},
                              {{0.15f, -40, 50}, {0.37f, -46, 112}, {0.63f, -22, 127}, {0.84f, 20, 88}},
                              42});
  score.label("hurdle", landing - kFlight - 0.33f, landing + 0.33f, landing - kFlight / 2);
  score.step(running(0.92f * speed));
}

}  // namespace gambol::detail
