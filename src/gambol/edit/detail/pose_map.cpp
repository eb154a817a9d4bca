#include "gambol/edit/detail/pose_map.h"

#include "gambol/edit/detail/standing.h"

namespace gambol::detail {
namespace {

bool same_name(const Joint& a, const Joint& b) {
  const JointName first = parse_joint_name(a.name), second = parse_joint_name(b.name);
  return first.part == second.part && first.number == second.number && first.side == second.side;
}

/// How far along a chain each joint's bone is, from 0 for the first joint to 1 for the last.
std::vector<float> places_along(const Anatomy& anatomy, const std::vector<int>& chain) {
  const Skeleton& skeleton = anatomy.figure.skeleton;
  const Pose world = to_world(skeleton, anatomy.stance);
  std::vector<float> reached = {0};
  for (std::size_t index = 1; index < chain.size(); ++index)
    reached.push_back(reached.back() + 1e-6f +
                      (world[chain[index]].translation - world[chain[index - 1]].translation).norm());
  std::vector<float> places(chain.size());
  for (std::size_t index = 1; index < chain.size(); ++index)
    if (index + 1 == chain.size())
      places[index] = 1;
    else if (!skeleton.is_below(anatomy.figure.body.legs[kLeft].upper, chain[index]))  // That is still the pelvis.
      places[index] = (reached[index] + reached[index + 1]) / (2 * reached.back());
  return places;
}

/// The turn about X in `rotation`. It fades towards half a turn, where its sign would flip.
float twist_of(const Quat& rotation) {
  const float twist = wrap_angle(2 * std::atan2(rotation.x(), rotation.w()));
  return twist * smoothstep((kPi - std::abs(twist)) / 0.8f);
}

}  // namespace

std::vector<int> match_same_rig(const Figure& from, const Figure& to) {
  std::vector<int> sources(to.skeleton.size(), -1);
  sources[to.body.hips] = from.body.hips;
  for (int joint = to.body.hips + 1; joint < to.skeleton.size(); ++joint) {
    const int parent = to.skeleton.parent(joint);
    if (parent < 0 || sources[parent] < 0) continue;
    for (const int candidate : from.skeleton.children(sources[parent]))
      if (sources[joint] < 0 && same_name(from.skeleton[candidate], to.skeleton[joint]) &&
          std::ranges::count(sources, candidate) == 0)
        sources[joint] = candidate;
  }
  const std::vector<int> landmarks = landmark_joints(to.body);
  for (const int landmark : landmarks)
    for (int joint = landmark; joint != to.body.hips; joint = to.skeleton.parent(joint)) {
      if (sources[joint] < 0) return {};
      const Transform &own = to.skeleton[joint].rest, &other = from.skeleton[sources[joint]].rest;
      // Two actors' spines and hips differ in shape, but limbs that point differently have different axes.
      const bool limb = joint == landmark && joint != to.body.head;
      if (angle_between(own.translation, other.translation) > radians(limb ? 4 : 30)) return {};
      // With equal bones, other rest rotations are only another pose.
      if (!own.translation.isApprox(other.translation, 1e-3f) &&
          rotation_log(own.rotation.conjugate() * other.rotation).norm() > radians(10))
        return {};
    }
  return sources;
}

PoseMap::PoseMap(const Anatomy& from, const Anatomy& to, std::vector<int> same_rig)
    : from_(from), to_(to), same_rig_(std::move(same_rig)) {
  if (!same_rig_.empty()) return;
  const Body &source = from.figure.body, &target = to.figure.body;
  const auto link_trunk = [&](int Body::* top, int Body::* bottom) {
    link_chains(chain_between(to.figure.skeleton, target.*top, target.*bottom),
                chain_between(from.figure.skeleton, source.*top, source.*bottom));
  };
  const bool chests = source.chest >= 0 && target.chest >= 0;
  if (chests) link_trunk(&Body::hips, &Body::chest);
  if (source.head >= 0 && target.head >= 0) link_trunk(chests ? &Body::chest : &Body::hips, &Body::head);
  link(target.head, source.head);
  link(target.hips, source.hips);
  for (const int side : {kLeft, kRight}) {
    const Leg &from_leg = source.legs[side], &to_leg = target.legs[side];
    limbs_.push_back({from_leg, to_leg});
    link(to_leg.end, from_leg.end);
    link(to_leg.toe, from_leg.toe);
    if (source.arms[side].end >= 0 && target.arms[side].end >= 0) link_arm(side);
  }
}

void PoseMap::link(int target, int source) {
  if (target >= 0 && source >= 0) links_.push_back({target, source, source});
}

void PoseMap::link_chains(const std::vector<int>& targets, const std::vector<int>& sources) {
  if (sources.size() < 2) return;
  const std::vector<float> wanted = places_along(to_, targets), known = places_along(from_, sources);
  for (std::size_t index = 1; index < targets.size(); ++index) {
    std::size_t next = 1;
    while (next + 1 < known.size() && known[next] < wanted[index]) ++next;
    links_.push_back({targets[index], sources[next - 1], sources[next],
                      (wanted[index] - known[next - 1]) / std::max(known[next] - known[next - 1], 1e-9f)});
  }
}

void PoseMap::link_arm(int side) {
  const Skeleton& skeleton = to_.figure.skeleton;
  const Arm &from_arm = from_.figure.body.arms[side], &arm = to_.figure.body.arms[side];
  const Hand &from_hand = from_.hands[side], &hand = to_.hands[side];
  link(arm.collar, from_arm.collar);
  link(arm.end, from_hand.palm);
  for (int digit = 0; digit < kDigits && from_hand.has_fingers() && hand.has_fingers(); ++digit) {
    const std::vector<int>&own = hand.digits[digit], &other = from_hand.digits[digit];
    for (std::size_t knuckle = 0; knuckle < std::min(own.size(), other.size()); ++knuckle)
      link(own[knuckle], other[knuckle]);
  }

  LimbLink limb{from_arm, arm, from_hand.palm};
  const Pose world = to_world(skeleton, to_.stance);
  const Vec3 &elbow = world[arm.middle].translation, forearm = world[arm.end].translation - elbow;
  for (int joint = arm.middle + 1; joint < skeleton.size(); ++joint) {
    if (!skeleton.is_below(joint, arm.middle) || skeleton.is_below(joint, arm.end)) continue;
    const std::string part = parse_joint_name(skeleton[joint].name).part;
    const float along = (world[joint].translation - elbow).dot(forearm) / forearm.squaredNorm();
    if (skeleton.is_below(arm.end, joint) || part.find("twist") != std::string::npos ||
        part.find("roll") != std::string::npos)
      limb.twisters.push_back({joint, std::clamp(along + 0.15f, 0.0f, 1.0f)});
  }
  // With no joint for it, the elbow and the wrist share the twist, so that neither is wrung thin.
  if (limb.twisters.empty()) limb.twisters.push_back({arm.middle, 0.5f});
  limbs_.push_back(std::move(limb));
}

void PoseMap::assign(int target, int source) {
  Quat offset = Quat::Identity();
  if (source >= 0) {
    // The two agree where the source is in its stance, whatever the target's own stance is.
    const Pose source_world = to_world(from_.figure.skeleton, from_.stance);
    Pose pose(to_.stance.size());
    apply(from_.stance, source_world, pose);
    offset = source_world[source].rotation.conjugate() * world_transform(to_.figure.skeleton, pose, target).rotation;
  }
  assigned_.push_back({target, source, offset});
}

void PoseMap::turn_limb(const LimbLink& limb, std::span<const Transform> source,
                        std::span<std::optional<Quat>> parts) const {
  const Vec3 upper = source[limb.from.middle].translation - source[limb.from.upper].translation;
  const Vec3 lower = source[limb.from.end].translation - source[limb.from.middle].translation;
  // The last joint before the hinge has all of the bone's twist.
  const Quat carried = from_.part_rotation(source, from_.figure.skeleton.parent(limb.from.middle));
  const Quat first = rotation_between(carried * Vec3::UnitX(), upper) * carried;
  const Quat second = rotation_between(upper, lower) * first;
  parts[limb.to.upper] = first;
  parts[limb.to.middle] = second;
  if (limb.hand < 0) return;
  const float twist = twist_of(second.conjugate() * from_.part_rotation(source, limb.hand));
  for (const auto& [joint, share] : limb.twisters) parts[joint] = second * rotation_about(Vec3::UnitX(), share * twist);
}

void PoseMap::apply(std::span<const Transform> source_local, std::span<const Transform> source_world,
                    std::span<Transform> pose) const {
  const Skeleton& skeleton = to_.figure.skeleton;
  const int hips = to_.figure.body.hips;
  std::ranges::copy(to_.stance, pose.begin());
  std::vector<std::optional<Quat>> wanted(pose.size());
  for (const auto& [target, first, second, mix] : links_)
    wanted[target] = slerp(from_.part_rotation(source_world, first), from_.part_rotation(source_world, second), mix);
  for (const LimbLink& limb : limbs_) turn_limb(limb, source_world, wanted);
  for (std::size_t joint = 0; joint < pose.size(); ++joint) {
    if (wanted[joint]) *wanted[joint] *= to_.axes[joint].conjugate();
    if (!same_rig_.empty() && same_rig_[joint] >= 0) pose[joint].rotation = source_local[same_rig_[joint]].rotation;
  }
  if (!same_rig_.empty()) wanted[hips] = source_world[same_rig_[hips]].rotation;
  for (const auto& [target, source, offset] : assigned_) {
    pose[target].rotation = skeleton[target].rest.rotation;
    wanted[target] = source < 0 ? std::nullopt : std::optional(source_world[source].rotation * offset);
  }

  std::vector<Quat> world(pose.size());
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const Quat parent = skeleton.parent(joint) < 0 ? Quat::Identity() : world[skeleton.parent(joint)];
    if (wanted[joint]) pose[joint].rotation = (parent.conjugate() * *wanted[joint]).normalized();
    world[joint] = parent * pose[joint].rotation;
  }
}

}  // namespace gambol::detail
