#pragma once

// The keyed part of a performance, in seconds, degrees and metres.

#include <array>

#include "gambol/core/math.h"
#include "gambol/starter/detail/spline.h"

namespace gambol::detail {

inline constexpr float kElbowLag = 0.07f;

/// Three splines that are keyed together.
struct VectorSpline {
  std::array<Spline, 3> axes;

  VectorSpline& key(float time, const Vec3& value);
  [[nodiscard]] Vec3 at(float time) const { return {axes[0].at(time), axes[1].at(time), axes[2].at(time)}; }
};

/// A place for a hand. X points away from the body's middle, so one pose serves either side.
struct HandPose {
  Vec3 wrist;
  Vec3 fingers;  ///< The directions in which they point, the palm faces and the elbow sticks out.
  Vec3 palm;
  Vec3 elbow;
};

/// A hand that is put somewhere, whatever the arm's own keys say.
struct Grip {
  Spline weight;
  VectorSpline wrist, fingers, palm, elbow;

  Grip& key(float time, const HandPose& pose);
  /// The hand comes from where it would otherwise be, or goes back there, between these times.
  Grip& take(float from, float to);
  Grip& release(float from, float to);
};

/// What a grip moves with: the thigh on its side, the chest, or nothing. A later one wins.
enum Anchor { kOnThigh, kBeforeChest, kOnFloor, kAnchors };

/// One key for each of the trunk's channels.
struct TrunkPose {
  float lean = 0;
  float recline = 0;
  float curl = 0;
  float bend = 0;
  float hip_turn = 0;
  float chest_turn = 0;
};

struct ArmPose {
  float arm = -1;
  float elbow = 15;
  float spread = 8;
  float twist = 12;
};

/// Turns are to the left and from the heading.
struct Channels {
  Spline heading;
  Spline hip_turn;
  Spline hip_roll;  ///< Left side up.
  Spline chest_turn;
  Spline lean;     ///< Of the trunk, forwards. The arms still hang and the head stays nearly level.
  Spline recline;  ///< Of everything above the legs, backwards: 90 lies on the back.
  Spline curl;     ///< Of the spine alone, forwards.
  Spline bend;     ///< Of the spine alone, left side up.
  Spline gaze_turn;
  Spline gaze_down;
  Spline breath;      ///< 0 to 1.
  Spline shift_left;  ///< Of the hips, from where they balance over the feet.
  Spline shift_ahead;
  VectorSpline hips;  ///< Where they are while the score carries them.
  struct Side {
    Spline knee;  ///< Wished for while the leg bears weight. It sets the height of the hips.
    Spline knee_out;
    Spline rock;  ///< Of a planted foot: back on its heel, or if negative, up on its ball.
    Spline arm;
    Spline elbow;
    Spline arm_twist;
    Spline arm_spread;
    std::array<Grip, kAnchors> grips;
  };
  std::array<Side, 2> sides;

  Channels& key_trunk(float time, const TrunkPose& pose);
  Channels& key_gaze(float time, float turn, float down);
  /// The elbow follows a moment later.
  Channels& key_arm(int side, float time, const ArmPose& pose);
  Channels& key_arms(float time, const ArmPose& pose);
  Channels& key_knees(float time, float left, float right);
  /// Keys all but the heading, hips and grips as they are at `time`, and drops their later keys.
  Channels& pin(float time);
};

}  // namespace gambol::detail
