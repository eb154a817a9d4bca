#include "gambol/starter/detail/lying.h"

#include "gambol/starter/detail/actions.h"

namespace gambol::detail {
namespace {

// The score's place is where the feet will stand again: just ahead of the hips.
constexpr float kFallen = -0.9f;  // From where they stood.
constexpr float kHipsBack = -0.4f;
constexpr float kOnBack = 0.122f;  // Heights of the hips.
constexpr float kOnSeat = 0.15f;
constexpr float kOnHeel = 58;  // The right leg lies straight; the left knee is up.

Gait shuffle(float fold, float landing_angle) {
  return {.push = {.angle = 0}, .swing = {.fold = fold, .clearance = 0.03f}, .strike = {.angle = landing_angle}};
}

/// A hand flat on the floor, with its wrist `aside` of the middle and `ahead` of the score's place.
HandPose on_floor(const Score& score, float aside, float ahead, const Vec3& fingers, const Vec3& elbow) {
  return {score.spot({aside, 0.036f, ahead}), fingers, -Vec3::UnitY(), elbow};
}

HandPose lying_hand(const Score& score, int side) {
  return side == kLeft ? on_floor(score, 0.44f, kHipsBack - 0.02f, {0.4f, 0, 1}, {1, -0.15f, -0.5f})
                       : on_floor(score, 0.35f, kHipsBack + 0.03f, {0.2f, 0, 1}, {1, -0.15f, -0.3f});
}

void key_lying(Score& score, float time) {
  score.key_hips(time, {0, kOnBack, kHipsBack});
  score.channels.key_trunk(time, {.recline = 90, .curl = -2}).key_gaze(time, 14, -9).key_arms(time, {-4, 30, 30, 40});
  score.channels.sides[kRight].rock.key(time, kOnHeel);
  score.channels.sides[kLeft].knee_out.key(time, 12);
  for (const int side : {kLeft, kRight}) score.channels.sides[side].grips[kOnFloor].key(time, lying_hand(score, side));
}

}  // namespace

Score& fall(Score& score) {
  const float start = score.now(), hit = start + 0.3f, seat = hit + 0.8333f, flat = seat + 0.42f, still = seat + 1.2f;
  Channels& channels = score.channels;
  score.carry_hips(start).key_standing_hips(hit).advance(kFallen);
  channels.pin(hit);
  // Two steps back are too short to catch the hips, which then drop ever faster until the floor stops them.
  score.key_hips(hit + 0.1f, {0, 0.965f, 0.83f}).key_hips(hit + 0.3f, {-0.015f, 0.89f, 0.5f});
  score.key_hips(hit + 0.53f, {0.01f, 0.72f, 0.13f}).key_hips(seat - 0.12f, {0, 0.41f, -0.15f});
  score.key_hips(seat, {0, kOnSeat, -0.3f}).key_hips(seat + 0.16f, {0, 0.155f, -0.37f});
  score.key_hips(flat, {0, 0.14f, kHipsBack});
  Gait back = shuffle(58, -16);
  score.shift_foot(kRight, hit + 0.05f, hit + 0.3f, {0.12f, 0.42f}, back);
  back.swing.fold = 78;
  back.strike.angle = -6;
  score.shift_foot(kLeft, hit + 0.28f, hit + 0.55f, {0.12f, 0.22f}, back);
  channels.sides[kLeft].rock.key(hit + 0.08f, 0).key(hit + 0.28f, 20).key(hit + 0.45f, 0);
  channels.sides[kRight].rock.key(hit + 0.55f, 0).key(seat, 30).key(flat + 0.1f, kOnHeel);
  // The legs fly up as the body rolls back, and drop one after the other.
  Gait flung = shuffle(0, 0);
  flung.swing.keys = {{0.48f, 122, 72}};
  score.shift_foot(kLeft, seat + 0.02f, flat + 0.3f, {0.15f, 0.2f}, flung);
  flung.swing.keys = {{0.48f, 124, 38}};
  flung.toe_out = 18;
  score.shift_foot(kRight, seat - 0.02f, flat + 0.42f, {0.17f, 0.575f}, flung);

  // The body folds round the blow, and the head and arms are left behind.
  channels.key_trunk(hit + 0.17f, {.lean = 20, .curl = 24})
      .key_trunk(hit + 0.5f, {.lean = 8, .recline = 4, .curl = 22, .chest_turn = 10});
  channels.key_trunk(seat, {.recline = 42, .curl = 30}).key_trunk(flat, {.recline = 96, .curl = 5});
  channels.key_gaze(hit + 0.2f, 0, 34).key_gaze(hit + 0.5f, 0, 12).key_gaze(seat + 0.1f, 0, 46);
  channels.key_gaze(flat + 0.14f, 3, -7);
  channels.key_arms(hit + 0.2f, {44, 42, 18, 24});
  channels.key_arm(kLeft, hit + 0.58f, {72, 44, 36, 10}).key_arm(kRight, hit + 0.54f, {52, 36, 44, 10});
  channels.key_arms(seat + 0.12f, {34, 44, 44, 20}).key_arms(flat + 0.1f, {16, 44, 38, 30});
  for (const int side : {kLeft, kRight})
    channels.sides[side].grips[kOnFloor].take(flat - 0.1f, flat + 0.26f + 0.1f * side);
  channels.sides[kLeft].knee_out.key(flat + 0.25f, 0);
  key_lying(score, flat + 0.62f);
  score.wait(still - start);
  key_lying(score, score.now());
  channels.breath.key(score.now(), 0);
  return score.label("fall", hit - 0.2f, score.now() - 0.05f, hit);
}

Score& lie(Score& score, float seconds) {
  const float start = score.now();
  score.channels.gaze_turn.key(start + 0.55f * seconds, 9);
  score.channels.sides[kLeft].knee_out.key(start + 0.5f * seconds, 15);
  key_lying(score.wait(seconds), start + seconds);
  key_breaths(score, start, score.now());
  return score.label("lie", start, score.now());
}

Score& get_up(Score& score) {
  const float start = score.now(), propped = start + 0.55f, sitting = start + 1.1f, ready = start + 1.55f;
  const float squat = ready + 0.65f, up = squat + 1.05f;
  Channels& channels = score.channels;
  // The head leads, and the trunk curls up over the elbows and then the hands.
  channels.key_gaze(start + 0.35f, 0, 36).key_gaze(sitting, 0, 42).key_gaze(ready, 0, 34).key_gaze(squat, 0, 12);
  channels.key_trunk(propped, {.recline = 76, .curl = 28}).key_trunk(sitting, {.recline = 44, .curl = 24});
  channels.key_trunk(ready, {.recline = 32, .curl = 24, .bend = 5, .chest_turn = -10});
  channels.key_trunk(ready + 0.3f, {.lean = 8, .recline = 18, .curl = 26, .bend = 10, .chest_turn = -18});
  channels.key_trunk(squat, {.lean = 30, .curl = 24}).key_trunk(squat + 0.4f, {.lean = 34, .curl = 12});
  score.key_hips(propped, {0, 0.128f, kHipsBack}).key_hips(sitting, {0, kOnSeat - 0.004f, kHipsBack + 0.015f});
  score.key_hips(ready, {0, kOnSeat, kHipsBack + 0.025f}).key_hips(ready + 0.3f, {-0.02f, 0.25f, -0.3f});
  score.key_hips(squat, {0, 0.41f, -0.17f}).key_hips(squat + 0.45f, {0, 0.72f, -0.15f}).free_hips(up);

  channels.sides[kRight].rock.key(propped, kOnHeel).key(sitting - 0.1f, 0);
  score.shift_foot(kRight, propped, sitting + 0.05f, {0.1f, 0}, shuffle(112, 6));
  score.shift_foot(kLeft, sitting, ready - 0.05f, {0.1f, 0}, shuffle(128, 6));
  for (const int side : {kLeft, kRight}) {
    Channels::Side& own = channels.sides[side];
    own.knee_out.key(sitting, 7).key(squat, 10);
    // Each hand is lifted to its new place beside the hips.
    const float moves = start + 0.3f + 0.2f * side;
    const HandPose prop = on_floor(score, 0.28f, kHipsBack - 0.1f, {0.7f, 0, 1}, {0.5f, 0, -1});
    HandPose between = prop;
    between.wrist = (lying_hand(score, side).wrist + prop.wrist) / 2 + Vec3(0, 0.035f, 0);
    own.grips[kOnFloor].key(moves, lying_hand(score, side)).key(moves + 0.16f, between).key(moves + 0.32f, prop);
  }
  // One arm reaches out as a counterweight while the other pushes.
  channels.sides[kLeft].grips[kOnFloor].release(sitting + 0.1f, ready + 0.15f);
  channels.sides[kRight].grips[kOnFloor].release(ready + 0.2f, squat + 0.1f);
  channels.key_arm(kLeft, sitting, {10, 50, 24, 10}).key_arm(kLeft, ready + 0.25f, {70, 28, 28, 20});
  channels.key_arm(kRight, ready + 0.2f, {-12, 44, 34, 10}).key_arms(squat + 0.15f, {64, 36, 27, 20});
  channels.key_arms(up - 0.25f, {4, 22, 10});
  score.wait(up + 0.15f - start);
  return score.key_neutral(score.now());
}

}  // namespace gambol::detail
