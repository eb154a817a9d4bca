#include "gambol/rig/ik.h"

namespace gambol {

void set_world_rotation(const Skeleton& skeleton, std::span<Transform> pose, int joint, const Quat& rotation) {
  const Quat parent = world_transform(skeleton, pose, skeleton.parent(joint)).rotation;
  pose[joint].rotation = (parent.conjugate() * rotation).normalized();
}

void reach(const Skeleton& skeleton, std::span<Transform> pose, const Limb& limb, const Vec3& target,
           const Vec3& bend_towards) {
  const Transform upper = world_transform(skeleton, pose, limb.upper);
  const Transform middle = world_transform(skeleton, pose, limb.middle);
  const Transform end = world_transform(skeleton, pose, limb.end);
  const Vec3 first = middle.translation - upper.translation, second = end.translation - middle.translation;
  const float a = first.norm(), b = second.norm();
  if (a <= 0 || b <= 0) return;

  // Near straight, the plane of the bones is noise, so the hint takes over.
  const Vec3 own_axis = first.cross(second) / (a * b);
  const Vec3 hinted_axis = bend_towards.cross(first + second).normalized();
  Vec3 axis = own_axis + 0.15f * (1 - smoothstep(own_axis.norm() / 0.3f)) * hinted_axis;
  axis = axis.squaredNorm() > 1e-12f ? axis.normalized() : first.unitOrthogonal();

  // Turning about the axis leaves the parts of the bones along it alone; the rest is a triangle.
  const float first_along = first.dot(axis), second_along = second.dot(axis);
  const Vec3 first_flat = first - first_along * axis, second_flat = second - second_along * axis;
  const Vec3 wanted = target - upper.translation;
  const float cosine = ((wanted.squaredNorm() - a * a - b * b) / 2 - first_along * second_along) /
                       std::max(first_flat.norm() * second_flat.norm(), 1e-12f);
  const float bent = std::atan2(first_flat.cross(second_flat).dot(axis), first_flat.dot(second_flat));
  const Quat bend = rotation_about(axis, std::acos(std::clamp(cosine, -1.0f, 1.0f)) - bent);
  const Quat swing = rotation_between(first + bend * second, wanted);

  set_world_rotation(skeleton, pose, limb.upper, swing * upper.rotation);
  set_world_rotation(skeleton, pose, limb.middle, swing * bend * middle.rotation);
  set_world_rotation(skeleton, pose, limb.end, end.rotation);
}

}  // namespace gambol
