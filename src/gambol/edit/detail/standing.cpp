#include "gambol/edit/detail/standing.h"

namespace gambol::detail {
namespace {

Vec3 between(std::span<const Transform> world, int a, int b) {
  return (world[a].translation + world[b].translation) / 2;
}

/// The world axis that `direction` is within `angle` of, or `direction` itself.
Vec3 snapped(const Vec3& direction, float angle) {
  int nearest = 0;
  if (direction.normalized().cwiseAbs().maxCoeff(&nearest) < std::cos(angle)) return direction;
  return Vec3::Unit(nearest) * direction[nearest];
}

const Skin* skin_of_legs(const Character& character, const Body& body) {
  const Skin* largest = nullptr;
  for (const Skin& skin : character.skins)
    if (std::ranges::count(skin.joints, body.legs[kLeft].middle) > 0 &&
        (largest == nullptr || skin.joints.size() > largest->joints.size()))
      largest = &skin;
  return largest;
}

}  // namespace

Posture posture_of(const Figure& figure, std::span<const Transform> pose) {
  const Body& body = figure.body;
  const auto& [left_leg, right_leg] = body.legs;
  const Pose world = to_world(figure.skeleton, pose);
  const auto at = [&](int joint) { return world[joint].translation; };
  const Vec3 pelvis = between(world, left_leg.upper, right_leg.upper);
  const Vec3 up = pelvis - between(world, left_leg.end, right_leg.end);
  const auto rises = [&](const Vec3& bone, float most_degrees) {
    return bone.norm() < 0.03f * figure.size || angle_between(bone, up) < radians(most_degrees);
  };
  if (up.norm() < 0.45f * figure.size) return Posture::Broken;
  if (body.chest >= 0 && !rises(at(body.chest) - pelvis, 45)) return Posture::Broken;
  if (body.head >= 0 && !rises(at(body.head) - pelvis, 45)) return Posture::Broken;
  if (body.head >= 0 && body.chest >= 0 && !rises(at(body.head) - at(body.chest), 75)) return Posture::Broken;

  const Vec3 left = standing_frame(body, world) * Vec3::UnitX();
  const auto mirrors = [&](int a, int b) {
    if (a < 0) return true;
    const Vec3 reflection = at(a) - 2 * (at(a) - pelvis).dot(left) * left;
    return (reflection - at(b)).norm() < 0.1f * figure.size + 0.08f * (at(a) - pelvis).norm();
  };
  const auto& [left_arm, right_arm] = body.arms;
  return mirrors(left_leg.middle, right_leg.middle) && mirrors(left_leg.end, right_leg.end) &&
                 mirrors(left_arm.middle, right_arm.middle) && mirrors(left_arm.end, right_arm.end)
             ? Posture::Neutral
             : Posture::Upright;
}

Quat bone_frame(const Vec3& along, const Vec3& hinge) {
  const Quat aim = rotation_between(Vec3::UnitX(), along);
  const Vec3 seen = aim.conjugate() * hinge;
  return (aim * rotation_about(Vec3::UnitX(), std::atan2(seen.z(), seen.y()))).normalized();
}

Quat upright_frame(const Vec3& up, const Vec3& left) {
  return bone_frame(up, -left) * rotation_about(Vec3::UnitZ(), -kPi / 2);
}

Quat standing_frame(const Body& body, std::span<const Transform> world) {
  const auto& [left, right] = body.legs;
  const Vec3 top = body.head >= 0 ? world[body.head].translation : between(world, left.upper, right.upper);
  return upright_frame(snapped(top - between(world, left.end, right.end), radians(20)),
                       snapped(world[left.upper].translation - world[right.upper].translation, radians(8)));
}

Pose reference_pose(const Character& character, const Figure& figure) {
  const Skeleton& skeleton = figure.skeleton;
  Pose rest = skeleton.rest_pose();
  const Skin* skin = skin_of_legs(character, figure.body);
  if (skin == nullptr) return rest;

  std::vector<std::optional<Quat>> bound(skeleton.size());
  for (std::size_t slot = 0; slot < skin->joints.size(); ++slot)
    if (const Quat rotation = Transform::from_matrix(skin->inverse_binds[slot].inverse()).rotation;
        skeleton.is_below(skin->joints[slot], figure.body.hips) && rotation.coeffs().allFinite())
      bound[skin->joints[slot]] = rotation;
  Pose pose = rest;
  std::optional<Quat> from_mesh_space;
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    if (!bound[joint]) continue;
    // Hips that are bound show how the figure stood. Hips that are not keep their place, and the skin comes to them.
    if (!from_mesh_space)
      from_mesh_space = joint == figure.body.hips
                            ? Quat::Identity()
                            : world_transform(skeleton, rest, joint).rotation * bound[joint]->conjugate();
    set_world_rotation(skeleton, pose, joint, *from_mesh_space * *bound[joint]);
    // Rounding in the matrices, and a mirrored joint's half turn, are no change of pose.
    if (rotation_log(pose[joint].rotation * rest[joint].rotation.conjugate()).norm() < radians(0.1f) ||
        world_transform(skeleton, rest, joint).scale.minCoeff() < 0)
      pose[joint] = rest[joint];
  }
  return posture_of(figure, pose) >= std::max(posture_of(figure, rest), Posture::Upright) ? pose : rest;
}

void warn_of_four_legs(const Character& character, const Figure& figure, const FilePosition& where,
                       const Monitor& monitor) {
  // With no skin, the rest pose need be no pose to stand in.
  const Skin* skin = skin_of_legs(character, figure.body);
  if (skin == nullptr) return;
  const auto& [left, right] = figure.body.legs;
  const Pose world = to_world(figure.skeleton, reference_pose(character, figure));
  const Vec3 feet = between(world, left.end, right.end), up = between(world, left.upper, right.upper) - feet;
  const Quat frame = upright_frame(up, world[left.upper].translation - world[right.upper].translation);
  std::array<bool, 2> has_foot{};
  for (const int joint : skin->joints) {
    if (!figure.skeleton.is_below(joint, figure.body.hips) || figure.skeleton.is_below(joint, left.upper) ||
        figure.skeleton.is_below(joint, right.upper))
      continue;
    const Vec3 at = frame.conjugate() * (world[joint].translation - feet) / up.norm();
    if (at.y() < 0.4f && std::abs(at.z()) > 0.7f && std::abs(at.x()) > 0.05f)
      has_foot[at.x() > 0 ? kLeft : kRight] = true;
  }
  if (has_foot[kLeft] && has_foot[kRight])
    monitor.warn(where, "the character seems to stand on four legs, and is made to stand on two");
}

std::vector<int> chain_between(const Skeleton& skeleton, int top, int bottom) {
  std::vector<int> chain;
  for (int joint = bottom; joint >= top; joint = skeleton.parent(joint)) chain.insert(chain.begin(), joint);
  return chain;
}

}  // namespace gambol::detail
