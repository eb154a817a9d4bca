#include "gambol/starter/detail/cheering.h"

#include <functional>

namespace gambol::detail {
namespace {

constexpr float kLeadIn = 0.6f;
constexpr float kLoop = 3.2f;  // Seconds, at least.

/// Keys the same beat over and over, so that it loops, and labels all but the way in and out. Returns its end.
float repeat(Score& score, const char* label, int frames, const std::function<void(float time, float beat)>& key_beat) {
  const float beat = static_cast<float>(frames) / kFrameRate, first = score.now() + kLeadIn;
  const int beats = static_cast<int>(std::ceil(kLoop / beat - 0.01f));
  for (int index = 0; index < beats; ++index) key_beat(first + index * beat, beat);
  const float last = first + beats * beat;
  score.label(label, first - 0.1f, last).wait(last + 0.6f - score.now()).key_neutral(score.now()).wait(0.1f);
  return last;
}

/// The forearms lead on the way up.
void key_raising(Score& score, int side) { score.channels.key_arm(side, score.now() + 0.27f, {44, 96, 18, 10}); }

}  // namespace

void cheer_with_both_arms(Score& score) {
  Channels& channels = score.channels;
  for (const int side : {kLeft, kRight}) key_raising(score, side);
  channels.key_knees(score.now() + 0.3f, 34, 34);
  repeat(score, "cheer", 16, [&](float time, float beat) {
    const float low = time + beat / 2;
    channels.key_arms(time, {160, 16, 26, 0}).key_arms(low, {128, 74, 36, 0});
    channels.key_knees(time - 0.03f, 10, 10).key_knees(low - 0.03f, 32, 32);
    channels.key_trunk(time, {.curl = -8}).key_trunk(low, {.lean = 4, .curl = -2});
    channels.key_gaze(time + 0.05f, 0, -16).key_gaze(low + 0.05f, 0, -8);
    for (Channels::Side& side : channels.sides) side.rock.key(time, -16).key(low - 0.03f, 0);
  });
}

void cheer_with_fist(Score& score) {
  Channels& channels = score.channels;
  key_raising(score, kRight);
  repeat(score, "cheer", 20, [&](float time, float beat) {
    const float low = time + 0.58f * beat;
    channels.key_arm(kRight, time - 0.03f, {158, 16, 14, 0}).key_arm(kRight, low, {84, 116, 24, 4});
    channels.key_arm(kLeft, time, {-6, 88, 16, 16}).key_arm(kLeft, low, {14, 106, 14, 20});
    channels.key_knees(time, 10, 10).key_knees(low, 28, 28);
    channels.key_trunk(time, {.curl = -5, .bend = -6, .chest_turn = 10});
    channels.key_trunk(low, {.lean = 6, .curl = 4, .bend = 1, .chest_turn = -8});
    channels.key_gaze(time + 0.05f, 0, -12).key_gaze(low + 0.05f, 0, 0);
  });
}

void cheer_swaying(Score& score) {
  Channels& channels = score.channels;
  for (const int side : {kLeft, kRight}) key_raising(score, side);
  repeat(score, "cheer", 36, [&](float time, float beat) {
    for (const int towards : {kLeft, kRight}) {
      const float at = time + 0.1f + towards * beat / 2, out = outwards(towards);
      channels.key_arm(towards, at + 0.06f, {162, 20, 36, 30}).key_arm(1 - towards, at + 0.06f, {160, 40, 4, 50});
      channels.key_trunk(at, {.curl = -5, .bend = -9 * out}).key_gaze(at, 5 * out, -10);
      channels.shift_left.key(at - 0.1f, 0.06f * out);
      channels.hip_roll.key(at, 2 * out);
      channels.sides[towards].knee.key(at, 11);
      channels.sides[1 - towards].knee.key(at, 17);
    }
  });
}

void clap(Score& score, const Clapping& style) {
  Channels& channels = score.channels;
  const float start = score.now(), raised = smoothstep(style.height / 0.5f);
  // The palms meet flat, and part like a book that is hinged at the elbows.
  const auto hands = [&](float open) {
    const Vec3 wrist(0.026f + open, style.height, 0.29f - 0.08f * raised - 0.15f * open);
    const Vec3 fingers(3 * open - 0.06f, 0.6f + 2 * raised, 1);
    return HandPose{wrist, fingers, -Vec3::UnitX(), {0.6f + raised, -1, -0.3f + 0.8f * raised}};
  };
  const float end = repeat(score, "clap", style.frames, [&](float time, float beat) {
    for (Channels::Side& side : channels.sides)
      side.grips[kBeforeChest].key(time, hands(0)).key(time + 0.56f * beat, hands(style.opening));
    channels.key_arms(time, {20 + 110 * raised, 80, 14, 20}).key_gaze(time, 0, 2 - 12 * raised);
    channels.key_trunk(time + 0.03f, {.curl = 2.5f - 7 * raised})
        .key_trunk(time + 0.6f * beat, {.curl = 1 - 8 * raised});
    channels.key_knees(time + 0.03f, 14, 14).key_knees(time + 0.6f * beat, 11, 11);
  });
  for (Channels::Side& side : channels.sides)
    side.grips[kBeforeChest]
        .key(end, hands(0))
        .key(end + 0.2f, hands(style.opening))
        .take(start, start + kLeadIn - 0.05f)
        .release(end, end + 0.55f);
}

void key_ola_arms(Channels& channels, float peak) {
  channels.key_arms(peak - 0.45f, {48, 58, 12, 10}).key_arms(peak, {168, 12, 17, 0});
  channels.key_arms(peak + 0.2f, {160, 16, 20, 0}).key_arms(peak + 0.72f, {44, 46, 16, 10});
  channels.key_gaze(peak + 0.05f, 0, -18).key_gaze(peak + 0.8f, 0, 4);
}

void ola(Score& score) {
  const float start = score.now(), dip = start + 0.45f, peak = start + 1.1f;
  Channels& channels = score.channels;
  channels.key_knees(dip, 52, 52)
      .key_knees(peak - 0.08f, 9, 9)
      .key_knees(peak + 0.25f, 9, 9)
      .key_knees(peak + 0.7f, 24, 24);
  channels.key_trunk(dip, {.lean = 22, .curl = 8}).key_trunk(peak, {.curl = -9}).key_trunk(peak + 0.75f, {.lean = 6});
  channels.shift_ahead.key(dip, -0.11f).key(peak, 0.04f).key(peak + 0.7f, -0.02f);
  channels.key_arms(dip - 0.12f, {-14, 20, 9}).key_gaze(dip, 0, 6);
  key_ola_arms(channels, peak);
  for (Channels::Side& side : channels.sides) side.rock.key(peak - 0.3f, 0).key(peak + 0.03f, -22).key(peak + 0.5f, 0);
  score.wait(1.8f).stand(0.6f).label("ola", start + 0.1f, peak + 1.1f, peak);
}

}  // namespace gambol::detail
