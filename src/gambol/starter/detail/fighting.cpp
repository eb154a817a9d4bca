#include "gambol/starter/detail/fighting.h"

namespace gambol::detail {
namespace {

constexpr ArmPose kGuard = {28, 112, 14, 22};

/// A step of the left foot that leaves the right one down for `stay` seconds more.
Gait stepping_in(float length, float stay) {
  Gait gait = walking(0.7f);
  gait.period = 0.4333f;
  gait.overlap = stay;
  gait.length = length;
  gait.width = 0.2f;
  gait.toe_out = 8;
  gait.strike.angle = 10;
  gait.strike.balance = 0.04f;
  return gait;
}

}  // namespace

void kick(Score& score) {
  const float start = score.now();
  const float planted = score.step(stepping_in(0.42f, 0.1f)).now(), lift = planted + 0.1f;
  const float hit = lift + 0.3333f, down = lift + 0.8333f;
  // The knee comes up first, the shin snaps out and back, and only then does the foot come down.
  score.step(
      {.period = down - planted,
       .push = {.angle = 40, .duration = 0.2f, .balance = 0.13f, .knee = 26},
       .swing = {.path = {{0.21f, 0.55f, 0.58f, -35}, {0.4f, 1.32f, 1.04f, 58, 0.2f}, {0.66f, 0.72f, 0.56f, -22}}},
       .strike = {.angle = -14, .balance = 0.06f, .knee = 20}});
  Channels& channels = score.channels;
  channels.pin(start).key_knees(planted, 18, 20).key_knees(lift + 0.06f, 32, 28).key_knees(hit, 20, 20);
  channels.key_knees(down, 24, 22).key_knees(down + 0.16f, 26, 26);
  channels.key_trunk(planted, {.lean = 9, .hip_turn = -10, .chest_turn = -16});
  channels.key_trunk(hit, {.recline = 30, .curl = 18, .chest_turn = -22});
  channels.key_trunk(down, {.lean = 7, .chest_turn = -3});
  channels.hip_roll.key(lift, 0).key(hit, -4).key(down, 0);
  channels.shift_ahead.key(planted, 0).key(hit, 0.07f).key(down - 0.1f, 0);
  channels.key_gaze(planted, 0, 4).key_gaze(hit, 0, 36).key_gaze(down, 0, 6);
  channels.key_arms(planted - 0.03f, kGuard);
  // The arm on the kicking side is thrown back, against the leg.
  channels.key_arm(kRight, hit - 0.02f, {-44, 38, 24, 0}).key_arm(kLeft, hit, {24, 116, 22, 30});
  channels.key_arms(down - 0.02f, {20, 96, 14, 20});
  score.wait(0.2f).stand(0.7f).label("kick", start + 0.1f, down + 0.5f, hit);
}

void strike(Score& score) {
  const float start = score.now();
  // Steps key the whole body, which is posed afresh here.
  const Channels before = score.channels.pin(start);
  score.wait(0.2f);
  const float planted = score.step(stepping_in(0.55f, 0.65f)).now(), raised = planted - 0.1f, hit = planted + 0.1667f;
  const float joined = score.step({.period = 1.0667f, .push = {.angle = 16, .knee = 22}, .swing = {.fold = 48}}).now();
  Channels& channels = score.channels = before;
  // From a crouch, the legs straighten as the arm goes up.
  const float risen = std::lerp(channels.sides[kLeft].knee.at(start), 16.0f, 0.65f);
  channels.shift_ahead.key(start + 0.45f, 0);
  channels.key_knees(start + 0.3f, risen, risen).key_knees(planted, 22, 20).key_knees(hit + 0.08f, 50, 24);
  channels.key_knees(hit + 0.4f, 42, 22).key_knees(joined, 14, 14);
  channels.sides[kRight].rock.key(planted - 0.15f, 0).key(hit, -26).key(hit + 0.5f, -26).key(joined - 0.1f, 0);
  channels.key_trunk(raised, {.recline = 3, .curl = -7, .bend = -7, .hip_turn = -16, .chest_turn = -42});
  channels.key_trunk(hit + 0.02f, {.lean = 13, .curl = 5, .bend = 3, .hip_turn = 8, .chest_turn = 26});
  channels.key_trunk(hit + 0.3f, {.lean = 15, .curl = 6, .bend = 3, .hip_turn = 8, .chest_turn = 30});
  channels.key_trunk(joined, {.lean = 3, .chest_turn = 3});
  channels.key_gaze(raised, 5, 2).key_gaze(hit, -4, 2).key_gaze(joined, 0, 2);
  // The other hand measures the distance, and is pulled back to the hip as the blow falls.
  channels.key_arm(kRight, raised - 0.03f, {132, 112, 30, 4}).key_arm(kLeft, raised, {78, 30, 20, 20});
  channels.key_arm(kRight, hit - 0.05f, {100, 20, 16, 6}).key_arm(kLeft, hit, {-32, 104, 14, 8});
  channels.key_arm(kRight, hit + 0.12f, {70, 22, 10, 12}).key_arm(kRight, hit + 0.34f, {64, 34, 10, 14});
  channels.key_arm(kLeft, hit + 0.34f, {-28, 98, 14, 8}).key_arms(joined, {6, 38, 10, 14});
  score.stand(0.7f).label("strike", start + 0.1f, joined + 0.3f, hit);
}

void dodge(Score& score) {
  const float start = score.now(), away = start + 0.5667f;
  score.wait(0.1333f);
  const Strike on_the_ball = {.angle = -18, .duration = 0.16f, .balance = 0.06f, .knee = 22};
  score.step({.period = 0.3f, .overlap = 0.55f, .length = 0.5f, .strike = on_the_ball}, 0, 180);
  const float joined = score.step({.period = 0.9667f, .push = {.angle = 0, .balance = 0}, .strike = on_the_ball}).now();
  Channels& channels = score.channels;
  channels.pin(start).key_knees(start + 0.2f, 26, 26).key_knees(away, 56, 26).key_knees(away + 0.3f, 50, 22);
  channels.key_knees(joined, 18, 20);
  channels.shift_ahead.key(start + 0.3f, 0).key(away, -0.12f).key(away + 0.35f, -0.1f).key(joined - 0.2f, 0);
  channels.key_trunk(start + 0.17f, {.lean = 4});
  channels.key_trunk(away, {.recline = 16, .curl = -6, .bend = -6, .hip_turn = 16, .chest_turn = 32});
  channels.key_trunk(away + 0.28f, {.recline = 12, .bend = -4, .hip_turn = 14, .chest_turn = 26});
  channels.key_trunk(joined, {.lean = 5, .chest_turn = 4});
  channels.key_gaze(start + 0.1f, 0, 0).key_gaze(away, 16, 16).key_gaze(away + 0.4f, -3, 12).key_gaze(joined, 0, 2);
  channels.key_arms(start + 0.08f, {}).key_arm(kRight, away - 0.12f, {66, 104, 26, 42});
  channels.key_arm(kLeft, away - 0.08f, {24, 112, 26, 20}).key_arm(kRight, away + 0.3f, {54, 106, 22, 36});
  channels.key_arms(joined, {12, 62, 12, 18});
  score.stand(0.7f).label("dodge", start + 0.1f, joined + 0.3f, away);
}

Score& duck_and_flee(Score& score) {
  const float start = score.now();
  Gait sink = walking(1.2f), under = hurrying(1.5f), bolt = running(2.1f);
  sink.period = 0.4667f;
  sink.length = 0.6f;
  sink.passing_knee = 20;
  sink.yielding = 18;
  sink.push = {.angle = 50, .duration = 0.25f, .balance = 0.16f, .knee = 70};
  sink.strike = {.angle = 12, .knee = 34, .loaded_knee = 78, .loading = 0.2f};
  under.passing_knee = 80;
  under.yielding = -22;
  under.push = {.angle = 48, .duration = 0.2f, .balance = 0.16f, .knee = 54};
  under.swing = {.fold = 112, .clearance = 0.03f};
  under.strike = {.angle = 4, .knee = 56, .loaded_knee = 62, .loading = 0.12f};
  bolt.push.knee = 30;
  bolt.swing.fold = 96;
  bolt.strike.knee = 30;
  const float ducked = score.step(sink).now() + 0.2f;
  const float rising = score.step(under).now();
  const float away = score.step(bolt).now();
  Channels& channels = score.channels;
  channels.curl.key(start + 0.1f, 0).key(ducked, 22).key(rising, 18).key(away + 0.2f, 0);
  channels.lean.key(start + 0.1f, 3).key(ducked, 40).key(rising, 36).key(away, 20);
  channels.shift_ahead.key(start + 0.1f, 0).key(ducked, -0.14f).key(away, 0);
  channels.key_gaze(start + 0.1f, 0, 3).key_gaze(ducked, 0, 34).key_gaze(rising, 0, 24).key_gaze(away, 0, 3);
  channels.key_arms(ducked - 0.28f, {62, 110, 22, 20})
      .key_arms(ducked, {84, 124, 24, 22})
      .key_arms(rising - 0.03f, {72, 124, 24, 22});
  channels.key_arms(away - 0.04f, {12, 104, 18, 16});
  return score.step(running(2.6f)).label("dodge", start + 0.1f, away + 0.2f, ducked);
}

}  // namespace gambol::detail
