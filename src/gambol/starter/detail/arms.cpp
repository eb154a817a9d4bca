#include "gambol/starter/detail/arms.h"

#include "gambol/starter/detail/figure.h"

namespace gambol::detail {
namespace {

void swing_arm(const Channels& channels, int side, float time, float lean, std::span<Transform> pose) {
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

/// The rotation that takes X to `x`, and Z as near to `z` as it then can.
Quat frame_of(const Vec3& x, const Vec3& z) {
  const Vec3 along = x.normalized(), up = z.cross(along).normalized();
  Mat3 axes;
  axes << along, up, along.cross(up);
  return Quat(axes);
}

/// Blends joint by joint, so that a hand travels to its grip in an arc.
void follow_grip(const Grip& grip, const Transform& anchor, int side, float time, const Skeleton& skeleton,
                 std::span<Transform> pose) {
  const float out = outwards(side), weight = grip.weight.at(time);
  const auto in_world = [&](const VectorSpline& spline) {
    return Vec3(anchor.rotation * spline.at(time).cwiseProduct(Vec3(out, 1, 1)));
  };
  const int upper = sided(kUpperArm, side), middle = sided(kForearm, side), end = sided(kHand, side);
  const Transform collar = world_transform(skeleton, pose, sided(kCollar, side));
  const Vec3 gap = anchor.translation + in_world(grip.wrist) - collar * pose[upper].translation;
  const float first = pose[middle].translation.norm(), second = pose[end].translation.norm();
  const float cosine = (gap.squaredNorm() - square(first) - square(second)) / (2 * first * second);
  // Out of reach, the elbow eases towards 10 degrees and never snaps straight.
  const float elbow =
      std::acos(std::max(cosine < 0.945f ? cosine : 0.945f + 0.04f * std::tanh((cosine - 0.945f) / 0.04f), -1.0f));
  const float opening = std::atan2(second * std::sin(elbow), first + second * std::cos(elbow));
  const Quat arm = frame_of(out * gap, -in_world(grip.elbow)) * heading_rotation(out * opening);
  const Quat hinge = heading_rotation(-out * elbow);
  const Vec3 fingers = out * in_world(grip.fingers);
  const Quat wrist = (arm * hinge).conjugate() * frame_of(fingers, in_world(grip.palm).cross(fingers));
  // The forearm takes half of the hand's twist.
  const Quat twist = slerp(Quat::Identity(), Quat(wrist.w(), wrist.x(), 0, 0).normalized(), 0.5f);
  pose[upper].rotation = slerp(pose[upper].rotation, collar.rotation.conjugate() * arm, weight);
  pose[middle].rotation = slerp(pose[middle].rotation, hinge * twist, weight);
  pose[end].rotation = slerp(pose[end].rotation, twist.conjugate() * wrist, weight);
}

}  // namespace

void pose_arm(const Channels& channels, int side, float time, float lean, const Skeleton& skeleton,
              std::span<Transform> pose) {
  swing_arm(channels, side, time, lean, pose);
  for (const Anchor anchor : {kOnThigh, kBeforeChest, kOnFloor}) {
    const Grip& grip = channels.sides[side].grips[anchor];
    if (grip.weight.at(time) <= 0) continue;
    const int joint = anchor == kOnThigh ? sided(kUpperLeg, side) : int{kChest};
    follow_grip(grip, anchor == kOnFloor ? Transform() : world_transform(skeleton, pose, joint), side, time, skeleton,
                pose);
  }
}

}  // namespace gambol::detail
