#include "gambol/starter/detail/sitting.h"

#include "gambol/starter/detail/actions.h"
#include "gambol/starter/detail/cheering.h"

namespace gambol::detail {
namespace {

constexpr float kSeated = 0.6f;  // The hips' height, and how far behind the ankles they are.
constexpr float kSeatBack = -0.355f;
constexpr TrunkPose kAtEase = {.recline = 10, .curl = 15};
constexpr ArmPose kInLap = {12, 62, 12, 20};

/// A palm on the thigh, with its wrist this far down from the hip.
HandPose on_thigh(float along) {
  return {{0.035f, -along, 0.115f}, {-0.2f, -1, -0.17f}, {-0.15f, 0, -1}, {0.55f, 1, 0}};
}

void key_seated(Score& score, float time) {
  score.key_hips(time, {0, kSeated, kSeatBack});
  score.channels.key_trunk(time, kAtEase).key_gaze(time, 0, 12).key_arms(time, kInLap);
  for (Channels::Side& side : score.channels.sides) {
    side.knee_out.key(time, 8);
    side.rock.key(time, 0);
    side.grips[kOnThigh].key(time, on_thigh(0.19f));
  }
}

/// The hips go back and the trunk forwards, so that the weight stays over the feet until the seat takes it.
void key_lowering(Score& score, float start, float seconds) {
  const auto at = [&](float share) { return start + share * seconds; };
  score.key_hips(at(0.3f), {0, 0.87f, -0.1f}).key_hips(at(0.52f), {0, 0.68f, -0.26f});
  score.key_hips(at(0.68f), {0, kSeated, kSeatBack + 0.015f});
  score.channels.key_trunk(at(0.3f), {.lean = 22, .curl = 5}).key_trunk(at(0.55f), {.lean = 34, .curl = 10});
  for (Channels::Side& side : score.channels.sides) side.grips[kOnThigh].take(at(0.2f), at(0.62f));
  key_seated(score, at(1));
}

/// The trunk swings forwards first, and its momentum takes the hips off the seat.
void key_rising(Score& score, float start, float seconds) {
  const auto at = [&](float share) { return start + share * seconds; };
  score.key_hips(at(0.28f), {0, kSeated, kSeatBack + 0.02f}).key_hips(at(0.48f), {0, 0.68f, -0.21f});
  score.key_hips(at(0.72f), {0, 0.89f, -0.06f});
  score.channels.key_trunk(at(0.38f), {.lean = 35, .curl = 10}).key_trunk(at(0.68f), {.lean = 22, .curl = 4});
}

/// Ends a fidget that began at `start`.
void settle(Score& score, float start, float seconds) {
  key_seated(score.wait(seconds), start + seconds);
  key_breaths(score, start, score.now());
}

}  // namespace

Score& sit_down(Score& score) {
  constexpr float kSeconds = 1.7f;
  const float start = score.now();
  score.carry_hips(start).channels.key_gaze(start + 0.6f, 0, 14);
  key_lowering(score, start, kSeconds);
  score.channels.breath.key(start + kSeconds, 0);
  return score.wait(kSeconds);
}

Score& stand_up(Score& score) {
  constexpr float kSeconds = 1.4f;
  const float start = score.now();
  key_rising(score, start, kSeconds);
  score.channels.key_gaze(start + 0.55f, 0, 4).key_arms(start + 1, {4, 26, 10});
  for (Channels::Side& side : score.channels.sides) side.grips[kOnThigh].release(start + 0.65f, start + 1.2f);
  return score.free_hips(start + kSeconds).wait(kSeconds + 0.1f).key_neutral(score.now());
}

Score& spring_up(Score& score) {
  const float start = score.now();
  key_rising(score, start, 1.05f);
  score.channels.key_gaze(start + 0.4f, 0, 2).key_arms(start + 0.4f, kInLap);
  for (Channels::Side& side : score.channels.sides) {
    side.grips[kOnThigh].release(start + 0.3f, start + 0.7f);
    side.knee_out.key(start + 1, 0);
    side.rock.key(start + 0.8f, 0);
  }
  score.channels.hip_roll.key(start + 1.1f, 0);
  return score.free_hips(start + 1.1f).wait(0.6f);
}

Score& rest_seated(Score& score, float seconds) {
  const float start = score.now();
  score.channels.gaze_turn.key(start + 0.55f * seconds, 1.5f * seconds);
  settle(score, start, seconds);
  return score;
}

Score& sit(Score& score, float seconds) {
  const float start = score.now();
  return rest_seated(score, seconds).label("sit", start, score.now());
}

void look_about(Score& score) {
  const float start = score.now();
  key_glance(score, start + 0.1f, 42, 10);
  key_glance(score, start + 1.7f, -34, 16);
  key_glance(score, start + 3.3f, 0, 12);
  settle(score, start, 4.5f);
}

void lean_on_knees(Score& score) {
  const float start = score.now();
  Channels& channels = score.channels;
  channels.key_trunk(start + 0.9f, {.lean = 20, .curl = 26}).key_trunk(start + 3.4f, {.lean = 22, .curl = 27});
  channels.key_gaze(start + 0.9f, 0, 0).key_gaze(start + 2.2f, -12, 2).key_gaze(start + 3.4f, 6, 0);
  const HandPose clasped = {{-0.095f, -0.47f, 0.14f}, {-0.6f, -1, 0}, {-1, 0.5f, -0.3f}, {0.7f, 0.5f, -1}};
  for (Channels::Side& side : channels.sides) {
    side.knee_out.key(start + 0.9f, 14).key(start + 3.4f, 14);
    side.grips[kOnThigh].key(start + 0.95f, clasped).key(start + 3.4f, clasped);
  }
  settle(score, start, 4.4f);
}

void fold_arms(Score& score) {
  const float start = score.now();
  Channels& channels = score.channels;
  channels.key_trunk(start + 1, {.recline = 20, .curl = 13})
      .key_trunk(start + 3.6f, {.recline = 21, .curl = 14, .bend = 3});
  channels.key_gaze(start + 1, 0, 20).key_gaze(start + 2.3f, 16, 19).key_gaze(start + 3.6f, 10, 22);
  channels.sides[kLeft].grips[kBeforeChest].key(
      start, {{-0.04f, -0.01f, 0.2f}, {-1, 0.1f, -0.35f}, {0, 0, -1}, {1, -0.8f, 0.5f}});
  channels.sides[kRight].grips[kBeforeChest].key(
      start, {{-0.04f, -0.08f, 0.16f}, {-1, 0, -0.3f}, {0, 0, -1}, {1, -0.8f, 0.3f}});
  channels.sides[kLeft].grips[kBeforeChest].take(start + 0.25f, start + 1.1f).release(start + 3.5f, start + 4.3f);
  channels.sides[kRight].grips[kBeforeChest].take(start + 0.1f, start + 0.9f).release(start + 3.7f, start + 4.5f);
  settle(score, start, 4.6f);
}

void jiggle(Score& score) {
  const float start = score.now();
  Channels& channels = score.channels;
  for (int beat = 0; beat < 8; ++beat)
    channels.sides[kRight].rock.key(start + 0.3f + 0.4f * beat, -14).key(start + 0.5f + 0.4f * beat, -3);
  const TrunkPose askew = {.lean = 6, .recline = 8, .curl = 17, .bend = -7, .chest_turn = -8};
  channels.key_trunk(start + 0.9f, askew).key_trunk(start + 2.9f, askew);
  channels.key_gaze(start + 0.9f, -14, 12).key_gaze(start + 2.9f, -22, 9);
  channels.sides[kLeft].knee_out.key(start + 0.9f, 17).key(start + 2.9f, 15);
  channels.sides[kLeft].grips[kOnThigh].key(start + 0.9f, on_thigh(0.28f)).key(start + 2.9f, on_thigh(0.26f));
  settle(score, start, 3.8f);
}

Score& ola_from_seat(Score& score) {
  const float start = score.now(), peak = start + 1.2f, end = start + 2.8f;
  Channels& channels = score.channels;
  key_rising(score, start, 1.15f);
  score.key_hips(peak, {0, 1.005f, 0.05f});
  channels.key_trunk(peak, {.curl = -8});
  channels.key_gaze(start + 0.4f, 0, 2);
  key_ola_arms(channels, peak);
  for (Channels::Side& side : channels.sides) {
    side.grips[kOnThigh].release(start + 0.3f, start + 0.7f);
    side.rock.key(peak - 0.25f, 0).key(peak, -13).key(peak + 0.3f, 0);
    side.knee_out.key(peak, 0);
  }
  key_lowering(score, peak + 0.1f, end - peak - 0.1f);
  for (Channels::Side& side : channels.sides)
    side.grips[kOnThigh].weight.key(peak + 0.4f, 0).key(peak + 0.7f, 0).key(end - 0.35f, 1);
  channels.breath.key(end, 0);
  return score.wait(end - start).label("ola", start + 0.05f, end - 0.05f, peak);
}

}  // namespace gambol::detail
