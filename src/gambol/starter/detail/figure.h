#pragma once

// The starter library's performer: 1.75 m tall, with every joint's axes along the world's at rest.

#include "gambol/rig/body.h"

namespace gambol::detail {

inline constexpr float kThigh = 0.43f;
inline constexpr float kShin = 0.42f;
inline constexpr float kAnkleHeight = 0.08f;
inline constexpr float kHeelBack = 0.05f;  ///< From the ankle to the point of the sole on which the heel rocks.
inline constexpr float kBallAhead = 0.14f;
inline constexpr float kBallHeight = 0.025f;
inline constexpr float kTipAhead = 0.06f;  ///< Of the ball.

/// Joints of the middle, then those of the left side; `sided` gives the right's.
enum FigureJoint {
  kHips,
  kSpine,
  kChest,
  kNeck,
  kHead,
  kCollar,
  kUpperArm,
  kForearm,
  kHand,
  kUpperLeg = kCollar + 8,
  kLowerLeg,
  kFoot,
  kToe
};
constexpr int sided(FigureJoint joint, int side) { return joint + 4 * side; }

/// 1 for the left, which is at +X, and -1 for the right.
constexpr float outwards(int side) { return side == kLeft ? 1 : -1; }
/// From the Hips joint to a thigh's.
inline Vec3 hip_socket(int side) { return {0.09f * outwards(side), -0.06f, 0}; }

/// From hip to ankle, with the knee bent by this angle.
[[nodiscard]] float leg_span(float knee);
/// The inverse of `leg_span`; 0 for a span that is out of reach.
[[nodiscard]] float knee_bend(float span);

/// Tips an upright thing forwards, or swings a hanging one back.
[[nodiscard]] Quat pitched(float angle);
/// Raises the left side.
[[nodiscard]] Quat rolled(float angle);

[[nodiscard]] Skeleton figure_skeleton();

}  // namespace gambol::detail
