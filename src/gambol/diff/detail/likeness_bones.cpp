#include "gambol/diff/detail/likeness_bones.h"

#include "gambol/diff/detail/counterpart.h"

namespace gambol::detail {
namespace {

constexpr float kSameDirection = 0.9f;  ///< The cosine within which most bones of one rig lie at rest.
constexpr float kLeafLength = 0.4f;     ///< What a last joint's own turn weighs, as a share of its bone.

/// The first joint at which the largest tree branches.
int hub_of(const Skeleton& skeleton) {
  std::vector<int> sizes(skeleton.size(), 1);
  for (int joint = skeleton.size() - 1; joint >= 0; --joint)
    if (skeleton.parent(joint) >= 0) sizes[skeleton.parent(joint)] += sizes[joint];
  const int root = static_cast<int>(std::ranges::max_element(sizes) - sizes.begin());
  for (int hub = root;;) {
    const auto children = skeleton.children(hub);
    if (children.empty()) return root;
    const int largest = *std::ranges::max_element(children, {}, [&](int child) { return sizes[child]; });
    if (children.size() > 1 && sizes[largest] < 0.85 * sizes[hub]) return hub;
    hub = largest;
  }
}

class Sharer {
 public:
  Sharer(const Character& reference, const Character& other)
      : reference_(reference),
        other_(other),
        rests_{to_world(reference.skeleton, reference.skeleton.rest_pose()),
               to_world(other.skeleton, other.skeleton.rest_pose())} {}

  SharedBones run() {
    shared_.bodies = {find_body(reference_.skeleton), find_body(other_.skeleton)};
    const bool bipeds = shared_.bodies[0] && shared_.bodies[1];
    if (!bipeds) shared_.bodies = {};
    shared_.hubs[0] = bipeds ? shared_.bodies[0]->hips : hub_of(reference_.skeleton);
    if (!share_rig(bipeds)) {
      if (!bipeds)
        throw Error("its skeleton has too little in common with the reference's",
                    "retarget it first, or give its joints the same names");
      share_bodies();
    }
    for (SharedBone& bone : shared_.bones) {
      const auto ends_there = [&](const SharedBone& above) { return above.sides[0].to == bone.sides[0].from; };
      if (const auto above = std::ranges::find_if(shared_.bones, ends_there); above != shared_.bones.end())
        bone.parent = static_cast<int>(above - shared_.bones.begin());
    }
    float total = 0;
    for (const SharedBone& bone : shared_.bones) total += bone.weight;
    for (SharedBone& bone : shared_.bones) bone.weight /= total;
    for (int side = 0; side < 2; ++side) {
      for (const SharedBone& bone : shared_.bones)
        if (const Pointer& pointer = bone.sides[side]; pointer.to >= 0)
          shared_.sizes[side] = std::max(shared_.sizes[side], way(side, shared_.hubs[side], pointer.to).norm());
      if (!(shared_.sizes[side] > 0)) shared_.sizes[side] = 1;
    }
    return shared_;
  }

 private:
  [[nodiscard]] Vec3 way(int side, int from, int to) const {
    return rests_[side][to].translation - rests_[side][from].translation;
  }

  void add(std::array<int, 2> from, std::array<int, 2> to) {
    if (std::min({from[0], from[1], to[0], to[1]}) < 0) return;
    const float length = way(0, from[0], to[0]).norm();
    if (length > 1e-6f && way(1, from[1], to[1]).norm() > 1e-6f)
      shared_.bones.push_back({{Pointer{from[0], to[0]}, Pointer{from[1], to[1]}}, length});
  }

  bool share_rig(bool has_alternative) {
    const Skeleton& skeleton = reference_.skeleton;
    const Pairing joints = pair_joints(reference_, other_);
    const std::vector<int>& partners = joints.to_after;
    const int hub = shared_.hubs[0];
    if (partners[hub] < 0) return false;
    shared_.hubs[1] = partners[hub];
    const Counterpart counterpart(reference_, other_, joints);
    shared_.axes.assign(skeleton.size(), Quat::Identity());
    float all = 0, paired = 0, alike = 0;
    std::vector<bool> below(skeleton.size());
    for (int joint = hub; joint < skeleton.size(); ++joint) {
      const int parent = skeleton.parent(joint), partner = partners[joint];
      below[joint] = joint == hub || (parent >= 0 && below[parent]);
      if (!below[joint]) continue;
      const float length = joint == hub ? 0 : way(0, parent, joint).norm();
      all += length;
      if (partner < 0) continue;
      shared_.axes[joint] = counterpart.axes(partner).rotation;
      if (joint != hub && partners[parent] >= 0) {
        add({parent, partners[parent]}, {joint, partner});
        paired += length;
        const Vec3 offset = counterpart.convert(partner, other_.skeleton[partner].rest).translation;
        if (offset.normalized().dot(skeleton[joint].rest.translation.normalized()) > kSameDirection) alike += length;
      }
      if (!skeleton.children(joint).empty()) continue;
      for (const Vec3 axis : {Vec3::UnitX(), Vec3::UnitY(), Vec3::UnitZ()})
        shared_.bones.push_back(
            {{Pointer{joint, -1, axis}, Pointer{partner, -1, shared_.axes[joint].conjugate() * axis}},
             kLeafLength / 3 * std::max(length, 1e-3f)});
    }
    if (alike >= 0.8f * all && !shared_.bones.empty()) {
      shared_.partners = partners;
      return true;
    }
    std::erase_if(shared_.bones, [](const SharedBone& bone) { return bone.sides[0].to < 0; });
    return !has_alternative && paired >= 0.5f * all && !shared_.bones.empty();
  }

  void share_bodies() {
    const Body &a = *shared_.bodies[0], &b = *shared_.bodies[1];
    shared_.bones.clear();
    shared_.hubs = {a.hips, b.hips};
    add({a.hips, b.hips}, {a.head, b.head});
    for (const int side : {kLeft, kRight})
      for (const auto& [own, theirs] :
           {std::pair<Limb, Limb>(a.legs[side], b.legs[side]), {a.arms[side], b.arms[side]}}) {
        add({own.upper, theirs.upper}, {own.middle, theirs.middle});
        add({own.middle, theirs.middle}, {own.end, theirs.end});
      }
    if (shared_.bones.empty()) throw Error("its bones have no length", "check its skeleton with `gambol preview`");
  }

  const Character& reference_;
  const Character& other_;
  std::array<Pose, 2> rests_;
  SharedBones shared_;
};

}  // namespace

SharedBones share_bones(const Character& reference, const Character& other) {
  if (reference.skeleton.size() == 0 || other.skeleton.size() == 0)
    throw Error("there are no joints to compare", "use an animation");
  return Sharer(reference, other).run();
}

}  // namespace gambol::detail
