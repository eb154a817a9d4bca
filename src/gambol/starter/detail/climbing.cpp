#include "gambol/starter/detail/climbing.h"

namespace gambol::detail {
namespace {

constexpr float kRiser = 0.17f;
constexpr float kTread = 0.28f;
constexpr float kOntoStairs = 0.4f;  // The step that reaches the first stair, and the one that leaves the last.
constexpr float kLastStride = 0.5f;  // The one before.
constexpr float kBox = 0.5f;

/// Both arms swing back in the crouch, forwards in the air, and stay out for balance until the knees have recovered.
void key_jump_arms(Score& score, float crouch, float take_off, float landing, float height) {
  score.channels.key_arms(crouch - 0.06f, {-44, 20, 12})
      .key_arms(take_off + 0.14f, {height, 52, 26})
      .key_arms(landing - 0.08f, {0.6f * height, 40, 42})
      .key_arms(landing + 0.26f, {34, 42, 20})
      .key_arms(landing + 0.85f, {-4, 15, 9});
}

}  // namespace

Gait on_stairs(bool up) {
  Gait gait = walking(0.9f);
  gait.period = up ? 0.5667f : 0.5333f;
  gait.length = kTread;
  gait.rise = up ? kRiser : -kRiser;
  gait.width = 0.16f;
  gait.hip_turn = 2;
  gait.gaze_down = up ? 9 : 22;
  if (up) {
    gait.passing_knee = 27;
    gait.yielding = -13;
    gait.push = {.angle = 30, .duration = 0.24f, .balance = 0.13f, .knee = 18};
    gait.swing = {.path = {{0.3f, 0.05f, 0.34f, -34}, {0.56f, 0.25f, 0.49f, -13}, {0.8f, 0.48f, 0.475f, 0}}};
    gait.strike = {.angle = -2, .duration = 0.1f, .balance = 0.06f, .knee = 58, .loaded_knee = 56, .loading = 0.13f};
    gait.lean = 11;
    gait.elbow.mean = 30;
  } else {
    gait.overlap = 0.083f;
    gait.passing_knee = 38;
    gait.yielding = 38;
    gait.push = {.angle = 38, .duration = 0.3f, .balance = 0.14f, .knee = 84};
    gait.swing = {.path = {{0.28f, 0.22f, 0.13f, -42}, {0.55f, 0.48f, -0.015f, -18}, {0.78f, 0.61f, -0.14f, -14}}};
    gait.strike = {.angle = -20, .duration = 0.17f, .balance = 0.07f, .knee = 13, .loaded_knee = 24, .loading = 0.15f};
    gait.lean = 2;
    gait.arm = {-1, 6};
    gait.arm_spread = 12;
  }
  return gait;
}

Score& enter_stairs(Score& score, bool up) {
  Gait near = walking(1), first = on_stairs(up), second = first;
  near.length = kLastStride;
  first.length = kOntoStairs;
  const float reach = kLastStride + kOntoStairs;
  if (up) {
    first.passing_knee = 11;
    first.yielding = 2;
    first.push.angle = 38;
    first.swing.path = {{0.3f, 0.28f, 0.25f, -44}, {0.6f, reach - 0.3f, 0.32f, -8}, {0.82f, reach - 0.07f, 0.3f, 2}};
  } else {
    first.passing_knee = 28;
    first.yielding = 40;
    first.swing.path = {
        {0.28f, 0.3f, 0.21f, -46}, {0.58f, reach - 0.16f, 0.12f, -8}, {0.8f, reach + 0.03f, 0.02f, -10}};
  }
  for (FootKey& key : second.swing.path) key.ahead += (kOntoStairs - kTread) * std::min(2.4f * key.at, 1.0f);
  // The landing is deeper than a tread, so the toes stay up for longer.
  if (!up) second.swing.path.insert(second.swing.path.begin(), {0.13f, 0.16f, 0.2f, -42});
  if (!up) second.swing.path[1].up += 0.05f;
  near.gaze_down = 16;
  return score.step(walking(1.2f)).step(near).step(first).step(second);
}

Score& leave_stairs(Score& score, bool up) {
  Gait off = walking(0.8f);
  const Gait stair = on_stairs(up);
  off.length = kOntoStairs;
  off.passing_knee = up ? 24 : 16;
  off.yielding = up ? -10 : 0;
  off.push.angle = 34;
  if (up)
    off.swing.path = {{0.3f, 0.05f, 0.33f, -36}, {0.62f, 0.38f, 0.33f, -8}};
  else
    off.swing.path = {{0.3f, 0.24f, 0.12f, -42}, {0.66f, 0.56f, -0.03f, 0}};
  off.lean = stair.lean / 2;
  return score.step(off).step(walking(1.05f));
}

void step_up(Score& score) {
  const float start = score.now(), placed = start + 0.7333f, lifted = placed + 0.3333f, joined = lifted + 0.7333f;
  score.step({.period = placed - start,
              .overlap = lifted - placed,
              .length = 0.56f,
              .rise = kBox,
              .swing = {.path = {{0.34f, 0.13f, 0.38f, -26}, {0.6f, 0.28f, 0.62f, 5}, {0.84f, 0.51f, 0.63f, 4}}},
              .strike = {.balance = 0.05f, .knee = 60}});
  score.step({.period = joined - placed,
              .push = {.angle = 14, .duration = 0.3f, .balance = 0.12f, .knee = 12, .tiptoe = 20},
              .swing = {.path = {{0.3f, 0.12f, 0.44f, -58}, {0.58f, 0.29f, 0.71f, -26}, {0.8f, 0.5f, 0.655f, -4}}}});
  Channels& channels = score.channels;
  channels.pin(start).key_knees(placed, 98, 13).key_knees(placed + 0.13f, 116, 18).key_knees(lifted, 114, 14);
  channels.key_knees(lifted + 0.25f, 86, 12).key_knees(joined - 0.1f, 24, 24).key_knees(joined + 0.15f, 12, 12);
  channels.key_trunk(placed - 0.15f, {.lean = 8}).key_trunk(lifted, {.lean = 36}).key_trunk(joined, {.lean = 7});
  channels.sides[kRight].rock.key(placed - 0.15f, 0).key(lifted, -38).key(joined - 0.1f, 0);
  channels.shift_ahead.key(placed, -0.05f).key(lifted + 0.1f, -0.14f).key(joined, 0);
  channels.key_gaze(start + 0.35f, 0, 24).key_gaze(lifted, 0, 8);
  channels.key_arms(placed, {-16, 26, 14}).key_arms(lifted + 0.12f, {30, 58, 16}).key_arms(joined + 0.1f, {2, 20, 10});
  score.stand(0.7f);
}

void jump_up(Score& score) {
  constexpr float kFlight = 0.4667f;
  const float start = score.now(), crouch = start + 0.5f, take_off = start + 0.8f, landing = take_off + kFlight;
  score.spring({.period = landing - start,
                .overlap = -kFlight,
                .length = 0.75f,
                .rise = kBox,
                .push = {.angle = 46, .duration = 0.15f, .balance = 0.1f},
                .swing = {.path = {{0.42f, 0.22f, 0.62f, -32}, {0.75f, 0.58f, 0.73f, -6}}},
                .strike = {.angle = -8, .duration = 0.08f, .balance = 0.05f, .knee = 78}});
  Channels& channels = score.channels;
  channels.key_knees(crouch, 88, 88).key_knees(take_off - 0.1f, 60, 60).key_knees(take_off, 12, 12);
  channels.key_knees(landing, 80, 80).key_knees(landing + 0.17f, 96, 96).key_knees(landing + 0.8f, 14, 14);
  channels.lean.key(crouch, 42).key(take_off + 0.05f, 14).key(landing, 26).key(landing + 0.22f, 35);
  channels.shift_ahead.key(crouch, -0.2f).key(take_off - 0.05f, 0).key(landing, -0.08f).key(landing + 0.25f, -0.18f);
  channels.gaze_down.key(crouch, 10).key(landing - 0.1f, 20).key(landing + 0.4f, 4);
  key_jump_arms(score, crouch, take_off, landing, 84);
  score.wait(0.45f).stand(0.7f).label("jump", start + 0.1f, landing + 0.8f, take_off + 0.3f);
}

Score& drop_off(Score& score, float drop) {
  // Long enough to leave the edge rising a little.
  const float flight = std::round((0.27f + 0.23f * drop) * kFrameRate) / kFrameRate, depth = 72 + 42 * drop;
  const float start = score.now(), crouch = start + 0.6f, take_off = start + 0.9f, landing = take_off + flight;
  score.spring({.period = landing - start,
                .overlap = -flight,
                .length = 0.75f + 0.2f * drop,
                .rise = -drop,
                .push = {.angle = 40, .duration = 0.2f, .balance = 0.12f},
                .swing = {.point = 12, .clearance = 0.03f, .keys = {{0.3f, -8, 74}, {0.7f, 11, 50}}},
                .strike = {.angle = -24, .duration = 0.1f, .balance = 0.07f, .knee = 44}});
  Channels& channels = score.channels;
  channels.key_knees(crouch, 80, 80).key_knees(take_off, 50, 50).key_knees(landing, 46, 46);
  channels.key_knees(landing + 0.14f, depth, depth).key_knees(landing + 0.32f, depth - 6, depth - 6);
  channels.key_knees(landing + 0.9f, 14, 14);
  channels.lean.key(crouch, 36).key(take_off + 0.12f, 17).key(landing - 0.06f, 13).key(landing + 0.24f, 0.4f * depth);
  channels.shift_ahead.key(crouch, -0.17f).key(take_off - 0.05f, 0).key(landing, -0.04f);
  channels.shift_ahead.key(landing + 0.25f, -0.0018f * depth);
  channels.gaze_down.key(start + 0.35f, 28).key(landing - 0.1f, 24).key(landing + 0.2f, 14).key(landing + 0.6f, -2);
  key_jump_arms(score, crouch, take_off, landing, 56);
  return score.wait(0.4f).label("jump", start + 0.1f, score.now() + 0.07f, take_off + 0.1f);
}

void jump_down(Score& score, float drop) { drop_off(score, drop).prolong_label(0.43f).wait(0.1f).stand(0.7f); }

}  // namespace gambol::detail
