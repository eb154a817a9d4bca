#include "gambol/rig/body.h"

#include <numeric>

#include "gambol/core/error.h"
#include "gambol/core/text.h"

namespace gambol {

std::optional<Body> find_body(const Skeleton& skeleton) {
  const std::vector<Body> bodies = find_bodies(skeleton);
  return bodies.empty() ? std::nullopt : std::optional(bodies.front());
}

Body require_body(const Skeleton& skeleton) {
  if (const auto body = find_body(skeleton)) return *body;
  throw Error("no pair of legs was found among the joints " + listed(skeleton.names(), 6),
              "use a two-legged skeleton with a hip, a knee and an ankle on each side, named as in LeftUpLeg, LeftLeg "
              "and LeftFoot");
}

float leg_length(const Skeleton& skeleton, const Body& body) {
  const Pose rest = skeleton.rest_pose();
  const auto at = [&](int joint) { return world_transform(skeleton, rest, joint).translation; };
  float sum = 0;
  for (const Leg& leg : body.legs)
    sum += (at(leg.upper) - at(leg.middle)).norm() + (at(leg.middle) - at(leg.end)).norm();
  return sum / 2;
}

float facing(const Skeleton& skeleton, const Body& body, std::span<const Transform> pose) {
  const Vec3 left = world_transform(skeleton, pose, body.legs[kLeft].upper).translation -
                    world_transform(skeleton, pose, body.legs[kRight].upper).translation;
  return std::atan2(-left.z(), left.x());
}

std::vector<int> mirror_joints(const Skeleton& skeleton, const Body& body) {
  std::vector<int> twins(skeleton.size());
  std::iota(twins.begin(), twins.end(), 0);
  const auto pair = [&](int a, int b) {
    if (a < 0 || b < 0 || twins[a] != a || twins[b] != b) return;
    twins[a] = b;
    twins[b] = a;
  };
  // Limbs pair from their ends up to where they meet, whatever their names.
  const auto pair_upwards = [&](int left, int right) {
    for (; left >= 0 && right >= 0 && !skeleton.is_below(left, right) && !skeleton.is_below(right, left);
         left = skeleton.parent(left), right = skeleton.parent(right))
      pair(left, right);
  };
  pair_upwards(body.legs[kLeft].end, body.legs[kRight].end);
  pair_upwards(body.arms[kLeft].end, body.arms[kRight].end);

  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const int parent = skeleton.parent(joint);
    if (parent < 0 || twins[joint] != joint) continue;
    const auto siblings = skeleton.children(parent), cousins = skeleton.children(twins[parent]);
    const JointName name = parse_joint_name(skeleton[joint].name);
    for (const int cousin : name.side >= 0 ? cousins : std::span<const int>())
      if (const JointName other = parse_joint_name(skeleton[cousin].name);
          other.side == 1 - name.side && other.part == name.part && other.number == name.number)
        pair(joint, cousin);
    if (twins[parent] != parent && siblings.size() == cousins.size())
      pair(joint, cousins[std::ranges::find(siblings, joint) - siblings.begin()]);
  }
  return twins;
}

}  // namespace gambol
