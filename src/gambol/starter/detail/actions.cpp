#include "gambol/starter/detail/actions.h"

namespace gambol::detail {
namespace {

/// Keys the weight on one leg, with the other knee slack.
void key_rest(Score& score, float time, int side, float amount) {
  Channels& channels = score.channels;
  const float out = outwards(side) * amount;
  channels.shift_left.key(time, 0.05f * out);
  channels.hip_roll.key(time, 3.5f * out);
  channels.hip_turn.key(time, 3 * out);
  channels.sides[side].knee.key(time, 9);
  channels.sides[1 - side].knee.key(time, 9 + 8 * amount);
  channels.sides[side].arm_spread.key(time + 0.15f, 7 + 2.5f * amount);
  channels.sides[1 - side].arm_spread.key(time + 0.15f, 7 - 1.5f * amount);
  channels.sides[side].elbow.key(time + 0.3f, 15 + 4 * amount);
  channels.sides[1 - side].elbow.key(time + 0.3f, 15);
}

/// The head goes quickly, dipping on the way, and the chest follows a little.
void key_glance(Score& score, float time, float turn, float down) {
  Channels& channels = score.channels;
  const float from = channels.gaze_turn.at(time), from_down = channels.gaze_down.at(time);
  channels.gaze_turn.key(time, from).key(time + 0.55f, 0.93f * turn).key(time + 1.1f, turn);
  channels.gaze_down.key(time, from_down).key(time + 0.28f, std::max(from_down, down) + 2).key(time + 0.7f, down);
  channels.chest_turn.key(time + 0.1f, channels.chest_turn.at(time)).key(time + 1, 0.18f * turn);
}

void key_breaths(Score& score, float from, float to) {
  const int count = std::max(1, static_cast<int>(std::lround((to - from) / 3.6f)));
  const float each = (to - from) / count;
  for (int breath = 0; breath < count; ++breath)
    score.channels.breath.key(from + (breath + 0.42f) * each, 1).key(from + (breath + 1) * each, 0);
}

/// A long low step to gather, the flight, and a landing that gives at the knee.
void leap(Score& score, float speed, float flight, Gait gather) {
  gather.strike.knee = 22;
  gather.strike.loaded_knee = 58;
  gather.strike.loading = 0.13f;
  gather.lean += 7;
  score.step(gather);

  const float contact = 0.2f + 0.2f / speed;
  Gait air = running(speed);
  air.period = contact + flight;
  air.overlap = -flight;
  air.length = 0.94f * speed * air.period;
  air.push = {.angle = 58, .duration = 0.13f, .balance = 0.13f, .knee = 14};
  air.swing = {.fold = 100, .fold_at = 0.36f, .reach = 16 + 3 * speed, .point = 10};
  air.strike = {.angle = -14, .duration = 0.08f, .balance = 0.07f, .knee = 18, .loaded_knee = 62, .loading = 0.14f};
  air.hip_turn = 8;
  air.arm = {8, 52};
  air.elbow = {62, 16};
  air.arm_spread = 24;
  const float before = score.now(), take_off = before + contact;
  const int leading = score.next_side();
  score.step(air);
  const float landing = score.now();
  // The arms drive with the take-off, float, and come down with the landing.
  for (const int side : {kLeft, kRight}) {
    const float phase = side == leading ? -1 : 1;
    Channels::Side& own = score.channels.sides[side];
    own.arm.key(take_off + 0.13f, air.arm.at(phase)).key(landing - 0.06f, air.arm.at(0.55f * phase) - 8);
    own.elbow.key(take_off + 0.1f, air.elbow.at(phase) + 10).key(landing - 0.05f, air.elbow.at(phase) - 14);
    own.arm_spread.key(take_off + 0.1f, 18).key(landing - 0.1f, 30);
  }
  score.channels.lean.key(take_off + 0.08f, 4).key(landing - 0.1f, 8).key(landing + 0.17f, 19);
  score.channels.gaze_down.key(take_off, -2).key(landing - 0.1f, 10);

  Gait recover = running(0.92f * speed);
  recover.period = contact + 0.1f;
  recover.overlap = -0.05f;
  recover.length = 0.88f * speed * recover.period;
  recover.push.angle = 44;
  recover.push.knee = 36;
  recover.swing = {.fold = 105, .fold_at = 0.56f, .trail = 8, .point = 22};
  recover.strike.knee = 28;
  recover.lean = 15;
  recover.elbow.mean = 0.8f * recover.elbow.mean;
  score.step(recover);
}

}  // namespace

void breathe(Score& score, float seconds) {
  const float start = score.now();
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
                .swing = {.fold = 52, .fold_at = 0.52f, .reach = 2, .point = 28},
                .strike = {.angle = -26, .duration = 0.1f, .balance = 0.08f}});
  Channels& channels = score.channels;
  for (Channels::Side& side : channels.sides) {
    side.knee.key(crouch, 92).key(take_off - 0.1f, 62).key(take_off, 12);
    side.knee.key(landing, 22).key(landing + 0.19f, 80).key(landing + 0.7f, 14);
  }
  channels.lean.key(crouch - 0.03f, 38).key(take_off + 0.03f, 2).key(landing - 0.08f, 6).key(landing + 0.24f, 27);
  channels.shift_ahead.key(crouch, -0.2f).key(take_off - 0.05f, 0).key(landing, -0.03f).key(landing + 0.24f, -0.17f);
  channels.gaze_down.key(crouch, 4).key(take_off + 0.1f, -12).key(landing + 0.2f, 8);
  score.key_arms(crouch - 0.08f, -52, 18, 12).key_arms(take_off + 0.16f, 112, 52, 16);
  score.key_arms(landing + 0.22f, 22, 48, 16).key_arms(landing + 0.68f, -5, 14, 8);
  score.wait(0.35f).stand(0.7f);
}

void leap_from_walk(Score& score, float speed) {
  score.step(walking(speed + 0.3f)).step(running(2));
  leap(score, 2.1f, 0.5f, running(2.2f));
  score.step(walking(speed + 0.2f));
}

void leap_from_run(Score& score, float speed) {
  Gait gather = running(speed);
  gather.overlap = -0.1f;
  leap(score, speed, 0.5667f, gather);
  score.step(running(0.92f * speed));
}

}  // namespace gambol::detail
