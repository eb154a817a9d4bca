#include "gambol/rig/figure.h"

namespace gambol {

Figure::Figure(Skeleton joints) {
  const Body parts = require_body(joints);
  *this = Figure(std::move(joints), parts);
}

Figure::Figure(Skeleton joints, const Body& parts)
    : skeleton(std::move(joints)), body(parts), size(leg_length(skeleton, body) / 0.85f) {}

std::vector<int> landmark_joints(const Body& body) {
  std::vector<int> joints = {body.hips, body.head};
  for (const int side : {kLeft, kRight})
    joints.insert(joints.end(),
                  {body.legs[side].middle, body.legs[side].end, body.arms[side].middle, body.arms[side].end});
  std::erase(joints, -1);
  return joints;
}

Body renumbered_body(Body body, std::span<const int> renumbered) {
  std::vector<int*> parts = {&body.hips, &body.chest, &body.head};
  for (Leg& leg : body.legs) parts.insert(parts.end(), {&leg.upper, &leg.middle, &leg.end, &leg.toe});
  for (Arm& arm : body.arms) parts.insert(parts.end(), {&arm.upper, &arm.middle, &arm.end, &arm.collar});
  for (int* part : parts)
    if (*part >= 0) *part = renumbered[*part];
  return body;
}

Performance isolate(const Figure& figure, const Frames& frames) {
  const Skeleton& skeleton = figure.skeleton;
  const int hips = figure.body.hips;
  const auto typical = frames[frames.size() / 2];
  const Pose world = to_world(skeleton, typical);
  const Transform hips_at_rest = world_transform(skeleton, skeleton.rest_pose(), hips);
  std::vector<int> kept, renumbered(skeleton.size(), -1);
  std::vector<Joint> joints;
  for (int joint = hips; joint < skeleton.size(); ++joint) {
    if (!skeleton.is_below(joint, hips)) continue;
    Joint copy{skeleton[joint].name, -1, hips_at_rest, skeleton[joint].tip};
    if (const int parent = skeleton.parent(joint); joint != hips) {
      copy.parent = renumbered[parent];
      copy.rest = {world[parent].scale.cwiseProduct(typical[joint].translation), skeleton[joint].rest.rotation};
    }
    copy.rest.scale = Vec3::Ones();
    if (copy.tip) copy.tip = world[joint].scale.cwiseProduct(*copy.tip);
    renumbered[joint] = static_cast<int>(kept.size());
    kept.push_back(joint);
    joints.push_back(std::move(copy));
  }

  Frames poses(static_cast<int>(kept.size()), frames.fps(), frames.size());
  for (int frame = 0; frame < frames.size(); ++frame) {
    const Transform placed = world_transform(skeleton, frames[frame], hips);
    poses[frame][0] = {placed.translation, placed.rotation};
    for (int joint = 1; joint < poses.joints(); ++joint)
      poses[frame][joint] = {joints[joint].rest.translation, frames[frame][kept[joint]].rotation};
  }

  return {Figure(Skeleton(std::move(joints)), renumbered_body(figure.body, renumbered)), std::move(poses)};
}

void move_hips(const Figure& figure, std::span<Transform> pose, const Transform& motion) {
  Transform& hips = pose[figure.body.hips];
  const Transform parent = world_transform(figure.skeleton, pose, figure.skeleton.parent(figure.body.hips));
  const Transform moved = parent.inverse() * (motion * (parent * hips));
  hips.translation = moved.translation;
  hips.rotation = moved.rotation.normalized();
}

}  // namespace gambol
