#include "gambol/play/detail/walker.h"

#include "gambol/play/character_target.h"
#include "gambol/play/detail/unknown_name.h"

namespace gambol::detail {
namespace {

int require_node(const Skeleton& skeleton, const std::string& name) {
  const std::vector<std::string> names = node_names(skeleton);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw unknown_name("joint", name, names);
  return static_cast<int>(found - names.begin());
}

/// How far a joint's own translation keys carry it along the ground.
float own_travel(const Walker& walker, int joint) {
  if (joint >= std::ssize(walker.clip.tracks)) return 0;
  const int parent = walker.skeleton.parent(joint);
  const Transform frame = parent < 0 ? Transform() : walker.rest_world[parent];
  const auto keys = walker.clip.tracks[joint].translation.values();
  float most = 0;
  for (const Vec3& key : keys) most = std::max(most, on_ground(frame * key - frame * keys[0]).norm());
  return most;
}

bool turns_itself(const Walker& walker, int joint) {
  if (joint >= std::ssize(walker.clip.tracks)) return false;
  const auto keys = walker.clip.tracks[joint].rotation.values();
  return std::ranges::any_of(keys, [&](const Quat& key) { return key.angularDistance(keys[0]) > radians(1); });
}

/// The hips, unless a joint above them moves, as the root bone of a game's rig does.
int find_root(const Walker& walker) {
  const Skeleton& skeleton = walker.skeleton;
  if (!walker.body) {
    for (int joint = 0; joint < skeleton.size(); ++joint)
      if (own_travel(walker, joint) > 1e-4f) return joint;
    for (int joint = 0; joint < skeleton.size(); ++joint)
      if (turns_itself(walker, joint)) return joint;
    return 0;
  }
  int root = walker.body->hips;
  const float least = std::max(own_travel(walker, root) / 2, 0.01f * walker.size());
  for (int joint = skeleton.parent(root); joint >= 0; joint = skeleton.parent(joint))
    if (own_travel(walker, joint) > least || turns_itself(walker, joint)) root = joint;
  return root;
}

}  // namespace

float Walker::heading(std::span<const Transform> pose) const {
  if (body && root == body->hips) return facing(skeleton, *body, pose);
  const Quat turn = world_transform(skeleton, pose, root).rotation * rest_world[root].rotation.conjugate();
  return wrap_angle(2 * std::atan2(turn.y(), turn.w()));
}

float Walker::size() const {
  if (body) return leg_length(skeleton, *body);
  if (!feet) return 1;
  // Two bones up from a foot is a hip or a shoulder.
  float length = 0;
  for (int joint = (*feet)[kLeft], bones = 0; bones < 2 && skeleton.parent(joint) >= 0; ++bones) {
    length += (rest_world[joint].translation - rest_world[skeleton.parent(joint)].translation).norm();
    joint = skeleton.parent(joint);
  }
  return length;
}

Walker find_walker(const Skeleton& skeleton, const Clip& clip, const ClipOptions& options) {
  Walker walker{.skeleton = skeleton,
                .clip = clip,
                .from = options.from.value_or(clip.start()),
                .to = options.to.value_or(clip.end()),
                .body = find_body(skeleton),
                .rest_world = to_world(skeleton, skeleton.rest_pose())};
  if (options.feet.size() == 2)
    walker.feet = {require_node(skeleton, options.feet[kLeft]), require_node(skeleton, options.feet[kRight])};
  else if (!options.feet.empty())
    throw Error(fmt::format("{} feet are named", options.feet.size()), "name two: the left, then the right");
  else if (walker.body)
    walker.feet = {walker.body->legs[kLeft].end, walker.body->legs[kRight].end};
  walker.root = options.root.empty() ? find_root(walker) : require_node(skeleton, options.root);
  return walker;
}

}  // namespace gambol::detail
