#include "gambol/starter/detail/channels.h"

#include "gambol/rig/body.h"

namespace gambol::detail {

VectorSpline& VectorSpline::key(float time, const Vec3& value) {
  for (const int axis : {0, 1, 2}) axes[axis].key(time, value[axis]);
  return *this;
}

Grip& Grip::key(float time, const HandPose& pose) {
  wrist.key(time, pose.wrist);
  fingers.key(time, pose.fingers.normalized());
  palm.key(time, pose.palm.normalized());
  elbow.key(time, pose.elbow.normalized());
  return *this;
}

Grip& Grip::take(float from, float to) {
  weight.key(from, 0).key(to, 1);
  return *this;
}

Grip& Grip::release(float from, float to) {
  weight.key(from, 1).key(to, 0);
  return *this;
}

Channels& Channels::key_trunk(float time, const TrunkPose& pose) {
  lean.key(time, pose.lean);
  recline.key(time, pose.recline);
  curl.key(time, pose.curl);
  bend.key(time, pose.bend);
  hip_turn.key(time, pose.hip_turn);
  chest_turn.key(time, pose.chest_turn);
  return *this;
}

Channels& Channels::key_gaze(float time, float turn, float down) {
  gaze_turn.key(time, turn);
  gaze_down.key(time, down);
  return *this;
}

Channels& Channels::key_arm(int side, float time, const ArmPose& pose) {
  Side& own = sides[side];
  own.arm.key(time, pose.arm);
  own.elbow.key(time + kElbowLag, pose.elbow);
  own.arm_spread.key(time, pose.spread);
  own.arm_twist.key(time, pose.twist);
  return *this;
}

Channels& Channels::key_arms(float time, const ArmPose& pose) {
  return key_arm(kLeft, time, pose).key_arm(kRight, time, pose);
}

Channels& Channels::key_knees(float time, float left, float right) {
  sides[kLeft].knee.key(time, left);
  sides[kRight].knee.key(time, right);
  return *this;
}

Channels& Channels::pin(float time) {
  const auto keep = [&](std::initializer_list<Spline*> splines) {
    for (Spline* spline : splines) spline->key(time, spline->at(time));
  };
  keep({&hip_turn, &hip_roll, &chest_turn, &lean, &recline, &curl, &bend, &gaze_turn, &gaze_down, &breath, &shift_left,
        &shift_ahead});
  for (Side& side : sides)
    keep({&side.knee, &side.knee_out, &side.rock, &side.arm, &side.elbow, &side.arm_twist, &side.arm_spread});
  return *this;
}

}  // namespace gambol::detail
