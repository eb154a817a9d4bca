#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gambol/rig/ik.h"
#include "gambol/rig/skeleton.h"

namespace gambol {

inline constexpr int kLeft = 0;
inline constexpr int kRight = 1;

struct Leg : Limb {
  int toe = -1;  ///< The ball of the foot, or -1.
};

struct Arm : Limb {
  int collar = -1;  ///< The joint between chest and shoulder, or -1.
};

/// The parts of a two-legged figure. The hips and the legs' three joints are always there; the rest may be -1.
struct Body {
  int hips = -1;   ///< The joint that the legs and the spine all hang from.
  int chest = -1;  ///< The joint that both arms hang from.
  int head = -1;
  std::array<Leg, 2> legs;  ///< Left, right.
  std::array<Arm, 2> arms;
};

/// Every two-legged figure in a skeleton, found from names where they tell and from shape where they don't.
[[nodiscard]] std::vector<Body> find_bodies(const Skeleton& skeleton);
/// The first figure, if there is one.
[[nodiscard]] std::optional<Body> find_body(const Skeleton& skeleton);
/// The first figure. A skeleton without one is an error.
[[nodiscard]] Body require_body(const Skeleton& skeleton);

/// Thigh plus shin at rest, the mean of both legs, in world units.
[[nodiscard]] float leg_length(const Skeleton& skeleton, const Body& body);

/// The heading in which the hips face in a local pose.
[[nodiscard]] float facing(const Skeleton& skeleton, const Body& body, std::span<const Transform> pose);

/// For each joint, its twin on the other side, or itself.
[[nodiscard]] std::vector<int> mirror_joints(const Skeleton& skeleton, const Body& body);

/// A joint's name without its namespace, rig prefix, side or punctuation: "mixamorig:LeftUpLeg" is left, "upleg".
struct JointName {
  std::string part;
  std::string number;  ///< Any digits after the part, as in "Spine2".
  int side = -1;       ///< kLeft, kRight or -1.
};
[[nodiscard]] JointName parse_joint_name(std::string_view name);

}  // namespace gambol
