#include "gambol/starter/detail/performer.h"

#include "gambol/starter/detail/arms.h"
#include "gambol/starter/detail/balance.h"

namespace gambol::detail {
namespace {

// Seconds by which the chest and the head turn before the hips.
constexpr float kChestLead = 0.09f;
constexpr float kHeadLead = 0.3f;

void pose_upper_body(const Channels& channels, std::span<const Pelvis> pelvis, int tick, const Skeleton& skeleton,
                     std::span<Transform> pose) {
  const Pelvis& hips = pelvis[tick];
  const float time = time_of(tick), breath = radians(1.6f) * channels.breath.at(time);
  const float chest_turn = radians(channels.chest_turn.at(time));
  // The trunk nods a moment after the hips stop falling.
  const auto height = [&](int ticks_ago) { return pelvis[tick - ticks_ago].position.y(); };
  const float nod = radians(1.2f) * std::tanh(10 * (height(12) - 2 * height(6) + height(0)));
  const float lean = hips.lean + nod;
  const float bank =
      -0.8f * hips.tilt.x() - 0.35f * radians(channels.hip_roll.at(time)) + radians(channels.bend.at(time));
  const Quat recline = pitched(-radians(channels.recline.at(time)));

  const Quat chest = heading_rotation(pelvis[tick + tick_of(kChestLead)].heading) * recline * rolled(bank) *
                     pitched(1.1f * lean - breath + radians(channels.curl.at(time))) * heading_rotation(chest_turn);
  const Quat waist = slerp(hips.rotation, chest, 0.55f) * pitched(breath);
  const float gaze = radians(channels.gaze_turn.at(time)) + 0.15f * chest_turn;
  const Quat head = heading_rotation(pelvis[tick + tick_of(kHeadLead)].heading) * recline * heading_rotation(gaze) *
                    rolled(0.4f * bank) * pitched(radians(channels.gaze_down.at(time)) + 0.3f * lean);
  const Quat neck = slerp(chest, head, 0.45f) * pitched(radians(5));
  pose[kSpine].rotation = hips.rotation.conjugate() * waist;
  pose[kChest].rotation = waist.conjugate() * chest;
  pose[kNeck].rotation = chest.conjugate() * neck;
  pose[kHead].rotation = neck.conjugate() * head;
  for (const int side : {kLeft, kRight}) pose_arm(channels, side, time, lean, skeleton, pose);
}

}  // namespace

Frames perform(const Score& score, const Skeleton& skeleton) {
  const std::vector<Pelvis> pelvis = carry_pelvis(score);
  const std::array feet = {move_foot(score, kLeft, pelvis), move_foot(score, kRight, pelvis)};
  const Vec3 origin(0, score.lowest_floor(), pelvis[score.first_tick()].position.z());
  Frames frames(skeleton.size(), kFrameRate);
  Pose pose = skeleton.rest_pose();
  for (int tick = score.first_tick(); tick <= score.last_tick(); tick += kTickRate / kFrameRate) {
    pose[kHips] = {pelvis[tick].position, pelvis[tick].rotation};
    for (const int side : {kLeft, kRight})
      pose_leg(side, pelvis[tick], feet[side][tick], radians(score.channels.sides[side].knee_out.at(time_of(tick))),
               pose);
    pose_upper_body(score.channels, pelvis, tick, skeleton, pose);
    pose[kHips].translation -= origin;
    frames.push_back(pose);
  }
  return frames;
}

}  // namespace gambol::detail
