#include "gambol/rig/follower.h"

namespace gambol {

std::vector<Follower> find_followers(const Figure& figure) {
  const Body& body = figure.body;
  const Pose world = to_world(figure.skeleton, figure.skeleton.rest_pose());
  std::vector<Follower> followers;
  for (int joint = 0; joint < figure.skeleton.size(); ++joint) {
    if (figure.skeleton.is_below(joint, body.hips) || figure.skeleton.is_below(body.hips, joint)) continue;
    for (const int end : {body.legs[kLeft].end, body.legs[kRight].end, body.arms[kLeft].end, body.arms[kRight].end})
      if (end >= 0 && (world[joint].translation - world[end].translation).norm() < 0.01f * figure.size)
        followers.push_back({joint, end, world[end].inverse() * world[joint]});
  }
  return followers;
}

void follow(const Skeleton& skeleton, std::span<const Follower> followers, std::span<Transform> pose) {
  for (const Follower& follower : followers) {
    const Transform wanted = world_transform(skeleton, pose, follower.leader) * follower.offset;
    set_world_rotation(skeleton, pose, follower.joint, wanted.rotation);
    place_joint(skeleton, pose, follower.joint, wanted.translation);
  }
}

void place_joint(const Skeleton& skeleton, std::span<Transform> pose, int joint, const Vec3& position) {
  const Transform parent = world_transform(skeleton, pose, skeleton.parent(joint));
  pose[joint].translation = (parent.rotation.conjugate() * (position - parent.translation)).cwiseQuotient(parent.scale);
}

}  // namespace gambol
