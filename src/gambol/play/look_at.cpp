#include "gambol/play/look_at.h"

#include "gambol/rig/detail/pose_size.h"
#include "gambol/rig/ik.h"

namespace gambol {

void look_at(const Skeleton& skeleton, std::span<Transform> pose, std::span<const int> joints, const Vec3& forward,
             const Vec3& target, const LookOptions& options) {
  detail::require_pose_size(skeleton, pose.size());
  if (joints.empty() || !(options.weight > 0)) return;
  Transform eye = world_transform(skeleton, pose, joints.back());
  // The weight and the limit pick a nearer point to look at, which the chain then meets exactly.
  const Vec3 sight = eye.rotation * forward.normalized(), wanted = target - eye.translation;
  const Vec3 turn = rotation_log(rotation_between(sight, wanted));
  const float share = std::min(options.weight, 1.0f) * std::min(1.0f, options.limit / std::max(turn.norm(), 1e-9f));
  const Vec3 aim = eye.translation + rotation_exp(turn * share) * sight * wanted.norm();
  for (std::size_t index = 0; index < joints.size(); ++index) {
    const Vec3 left = rotation_log(rotation_between(eye.rotation * forward, aim - eye.translation));
    const Quat part = rotation_exp(left / static_cast<float>(joints.size() - index));
    set_world_rotation(skeleton, pose, joints[index], part * world_transform(skeleton, pose, joints[index]).rotation);
    eye = world_transform(skeleton, pose, joints.back());
  }
}

}  // namespace gambol
