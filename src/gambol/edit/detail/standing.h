#pragma once

// Finding a pose in which a figure stands, and which way it then faces.

#include "gambol/core/monitor.h"
#include "gambol/rig/character.h"
#include "gambol/rig/figure.h"

namespace gambol::detail {

enum class Posture {
  Broken,   ///< No body stands so: a zero pose with its bones along their own axes.
  Upright,  ///< Standing, but with its sides unlike: a frame of some motion.
  Neutral,  ///< A T-pose, an A-pose or the like, facing any way and with any axis up.
};

[[nodiscard]] Posture posture_of(const Figure& figure, std::span<const Transform> pose);

/// The turn that takes Y to `up`, and X as near to `left` as it can.
[[nodiscard]] Quat upright_frame(const Vec3& up, const Vec3& left);
/// The turn that takes X to `along`, and Y as near to `hinge` as it can.
[[nodiscard]] Quat bone_frame(const Vec3& along, const Vec3& hinge);
/// The `upright_frame` of a standing figure, from its world transforms.
[[nodiscard]] Quat standing_frame(const Body& body, std::span<const Transform> world);

/// The rest pose with the rotations in which the skin was bound, if the figure stands in them; else the rest pose.
[[nodiscard]] Pose reference_pose(const Character& character, const Figure& figure);

/// An animal's hind legs pass for a pair, so it is known by another skinned pair on the floor, well ahead or behind.
void warn_of_four_legs(const Character& character, const Figure& figure, const FilePosition& where,
                       const Monitor& monitor);

[[nodiscard]] inline float angle_between(const Vec3& a, const Vec3& b) {
  return std::atan2(a.cross(b).norm(), a.dot(b));
}

/// The joints from `top` down to `bottom`, which hangs from it.
[[nodiscard]] std::vector<int> chain_between(const Skeleton& skeleton, int top, int bottom);

}  // namespace gambol::detail
