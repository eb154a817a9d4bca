#include "gambol/starter/detail/performer.h"

#include "gambol/starter/detail/balance.h"

namespace gambol::detail {
namespace {

// Seconds by which the chest and the head turn before the hips.
constexpr float kChestLead = 0.09f;
constexpr float kHeadLead = 0.3f;

void pose_arm(const Channels& channels, int side, float time, float lean, std::span<Transform> pose) {
  const Channels::Side& own = channels.sides[side];
  const float out = outwards(side), swing = radians(own.arm.at(time)), spread = radians(own.arm_spread.at(time));
  // The collar bone goes forward with the arm, and up with a raised arm or a breath.
  const float shrug = radians(-7 + 2 * channels.breath.at(time)) + 0.17f * (1 - std::cos(swing) * std::cos(spread));
  const Quat collar = heading_rotation(-out * 0.16f * std::sin(swing)) * rolled(out * shrug);
  // Arms hang from the vertical, not from the leaning trunk.
  const Quat arm = pitched(-swing - 0.7f * lean) * rolled(out * spread) *
                   heading_rotation(-out * radians(own.arm_twist.at(time))) * rolled(-out * kPi / 2);
  pose[sided(kCollar, side)].rotation = collar;
  pose[sided(kUpperArm, side)].rotation = collar.conjugate() * arm;
  pose[sided(kForearm, side)].rotation = heading_rotation(-out * radians(own.elbow.at(time)));

  // The hand drags behind the forearm, and hangs a little curled.
  const auto forearm = [&](float at) { return radians(own.arm.at(at) + own.elbow.at(at)); };
  const float drag = radians(12) * std::tanh(2 * (forearm(time) - forearm(time - 0.1f)));
  pose[sided(kHand, side)].rotation = heading_rotation(out * drag) * rolled(-out * radians(9));
}

void pose_upper_body(const Channels& channels, std::span<const Pelvis> pelvis, int tick, std::span<Transform> pose) {
  const Pelvis& hips = pelvis[tick];
  const float time = time_of(tick), breath = radians(1.6f) * channels.breath.at(time);
  const float chest_turn = radians(channels.chest_turn.at(time));
  // The trunk nods a moment after the hips stop falling.
  const auto height = [&](int ticks_ago) { return pelvis[tick - ticks_ago].position.y(); };
  const float nod = radians(1.2f) * std::tanh(10 * (height(12) - 2 * height(6) + height(0)));
  const float lean = hips.lean + nod;
  const float bank = -0.8f * hips.tilt.x() - 0.35f * radians(channels.hip_roll.at(time));

  const Quat chest = heading_rotation(pelvis[tick + tick_of(kChestLead)].heading) * rolled(bank) *
                     pitched(1.1f * lean - breath) * heading_rotation(chest_turn);
  const Quat waist = slerp(hips.rotation, chest, 0.55f) * pitched(breath);
  const float gaze = pelvis[tick + tick_of(kHeadLead)].heading + radians(channels.gaze_turn.at(time));
  const Quat head = heading_rotation(gaze + 0.15f * chest_turn) * rolled(0.4f * bank) *
                    pitched(radians(channels.gaze_down.at(time)) + 0.3f * lean);
  const Quat neck = slerp(chest, head, 0.45f) * pitched(radians(5));
  pose[kSpine].rotation = hips.rotation.conjugate() * waist;
  pose[kChest].rotation = waist.conjugate() * chest;
  pose[kNeck].rotation = chest.conjugate() * neck;
  pose[kHead].rotation = neck.conjugate() * head;
  for (const int side : {kLeft, kRight}) pose_arm(channels, side, time, lean, pose);
}

}  // namespace

Frames perform(const Score& score, const Skeleton& skeleton) {
  const std::vector<Pelvis> pelvis = carry_pelvis(score);
  const std::array feet = {move_foot(score, kLeft, pelvis), move_foot(score, kRight, pelvis)};
  const Vec3 origin(0, 0, pelvis[score.first_tick()].position.z());
  Frames frames(skeleton.size(), kFrameRate);
  Pose pose = skeleton.rest_pose();
  for (int tick = score.first_tick(); tick <= score.last_tick(); tick += kTickRate / kFrameRate) {
    pose[kHips] = {pelvis[tick].position - origin, pelvis[tick].rotation};
    pose_upper_body(score.channels, pelvis, tick, pose);
    for (const int side : {kLeft, kRight}) pose_leg(side, pelvis[tick], feet[side][tick], pose);
    frames.push_back(pose);
  }
  return frames;
}

}  // namespace gambol::detail
