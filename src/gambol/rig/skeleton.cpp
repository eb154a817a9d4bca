#include "gambol/rig/skeleton.h"

#include <fmt/core.h>

#include "gambol/core/detail/limits.h"
#include "gambol/core/error.h"
#include "gambol/core/text.h"
#include "gambol/rig/detail/pose_size.h"

namespace gambol {

void detail::require_pose_size(const Skeleton& skeleton, std::size_t size) {
  if (size != skeleton.joints().size())
    throw Error(fmt::format("a pose of {} joints does not fit a skeleton of {}", size, skeleton.size()),
                "give it one transform per joint");
}

Skeleton::Skeleton(std::vector<Joint> joints) : joints_(std::move(joints)), children_(joints_.size()) {
  std::vector<int> depths(joints_.size());
  for (int index = 0; index < size(); ++index) {
    const Joint& joint = joints_[index];
    if (joint.parent < -1 || joint.parent >= index)
      throw Error(fmt::format("joint {} (\"{}\") has parent {}", index, joint.name, joint.parent),
                  "list each parent before its children, and give a root -1");
    if (!joint.rest.translation.allFinite() || !joint.rest.rotation.coeffs().allFinite() ||
        !joint.rest.scale.allFinite())
      throw Error(fmt::format("the rest transform of joint \"{}\" is not finite", joint.name),
                  "replace its NaN and infinite values");
    if (joint.parent < 0) continue;
    children_[joint.parent].push_back(index);
    detail::require_joint_depth(depths[index] = depths[joint.parent] + 1, joint.name);
  }
}

bool Skeleton::is_below(int joint, int ancestor) const {
  while (joint > ancestor) joint = parent(joint);
  return joint == ancestor;
}

int Skeleton::find(std::string_view name) const {
  for (int joint = 0; joint < size(); ++joint)
    if (joints_[joint].name == name) return joint;
  return -1;
}

int Skeleton::require(std::string_view name) const {
  if (const int joint = find(name); joint >= 0) return joint;
  throw Error(fmt::format("there is no joint \"{}\"", name),
              fmt::format("the nearest name is \"{}\"", nearest_word(name, names())));
}

std::vector<std::string> Skeleton::names() const {
  std::vector<std::string> names;
  names.reserve(joints_.size());
  for (const Joint& joint : joints_) names.push_back(joint.name);
  return names;
}

Pose Skeleton::rest_pose() const {
  Pose pose;
  pose.reserve(joints_.size());
  for (const Joint& joint : joints_) pose.push_back(joint.rest);
  return pose;
}

void to_world(const Skeleton& skeleton, std::span<const Transform> local, std::span<Transform> world) {
  detail::require_pose_size(skeleton, local.size());
  detail::require_pose_size(skeleton, world.size());
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const int parent = skeleton.parent(joint);
    world[joint] = parent < 0 ? local[joint] : world[parent] * local[joint];
  }
}

Pose to_world(const Skeleton& skeleton, std::span<const Transform> local) {
  Pose world(local.size());
  to_world(skeleton, local, world);
  return world;
}

std::vector<Affine> world_matrices(const Skeleton& skeleton, std::span<const Transform> local) {
  detail::require_pose_size(skeleton, local.size());
  std::vector<Affine> world(local.size());
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const int parent = skeleton.parent(joint);
    world[joint] = parent < 0 ? local[joint].matrix() : world[parent] * local[joint].matrix();
  }
  return world;
}

Transform world_transform(const Skeleton& skeleton, std::span<const Transform> local, int joint) {
  if (joint < 0) return {};
  // Foot locking spends most of its time here. Plain numbers stay in registers, which Eigen's 3-vectors do not.
  const Transform& own = local[joint];
  float x = own.translation.x(), y = own.translation.y(), z = own.translation.z();
  float wide = own.scale.x(), high = own.scale.y(), deep = own.scale.z();
  Quat rotation = own.rotation;
  for (joint = skeleton.parent(joint); joint >= 0; joint = skeleton.parent(joint)) {
    const auto& [move, turn, scale] = local[joint];
    const float px = scale.x() * x, py = scale.y() * y, pz = scale.z() * z;
    const float cx = 2 * (turn.y() * pz - turn.z() * py), cy = 2 * (turn.z() * px - turn.x() * pz),
                cz = 2 * (turn.x() * py - turn.y() * px);
    x = move.x() + (px + turn.w() * cx + (turn.y() * cz - turn.z() * cy));
    y = move.y() + (py + turn.w() * cy + (turn.z() * cx - turn.x() * cz));
    z = move.z() + (pz + turn.w() * cz + (turn.x() * cy - turn.y() * cx));
    rotation = turn * rotation;
    wide *= scale.x();
    high *= scale.y();
    deep *= scale.z();
  }
  return {{x, y, z}, rotation, {wide, high, deep}};
}

}  // namespace gambol
