#include "gambol/edit/detail/flesh.h"

#include <map>

#include "gambol/edit/detail/offset_curve.h"
#include "gambol/edit/detail/signal.h"
#include "gambol/edit/detail/standing.h"
#include "gambol/rig/skinning.h"

namespace gambol::detail {
namespace {

constexpr float kMostSwing = radians(70);
constexpr float kSwingStep = radians(7);
constexpr float kSwingFade = 0.7f;  // Seconds.

enum class Region { Other, Trunk, Forearm, Foot };

/// Thighs and head count as trunk: all that an arm might go through.
std::vector<Region> regions_of(const Figure& figure) {
  const Body& body = figure.body;
  std::vector<Region> regions(figure.skeleton.size(), Region::Other);
  for (int joint = body.hips; joint < figure.skeleton.size(); ++joint) {
    if (const int parent = figure.skeleton.parent(joint); parent >= 0) regions[joint] = regions[parent];
    if (joint == body.hips) regions[joint] = Region::Trunk;
    for (const int side : {kLeft, kRight}) {
      const Arm& arm = body.arms[side];
      if (joint == arm.collar || joint == arm.upper || joint == arm.end || joint == body.legs[side].middle)
        regions[joint] = Region::Other;
      if (joint == arm.middle) regions[joint] = Region::Forearm;
      if (joint == body.legs[side].end) regions[joint] = Region::Foot;
    }
  }
  return regions;
}

/// The joints that move a vertex by more than a little, the strongest first.
std::vector<int> movers_of(const Character& character, const Part& part, std::size_t vertex) {
  const Mesh& mesh = character.meshes[part.mesh];
  if (part.skin < 0 || mesh.influences_per_vertex == 0) return {part.joint};
  std::vector<Influence> influences(mesh.influences_of(vertex).begin(), mesh.influences_of(vertex).end());
  std::ranges::stable_sort(influences, std::greater(), &Influence::weight);
  std::vector<int> joints;
  for (const Influence& influence : influences)
    if (joints.empty() || influence.weight > 0.2f) joints.push_back(character.skins[part.skin].joints[influence.slot]);
  return joints;
}

}  // namespace

Flesh::Flesh(const Character& character, const Anatomy& anatomy) {
  const Skeleton& skeleton = anatomy.figure.skeleton;
  const Body& body = anatomy.figure.body;
  // Rings, since a trunk is a column: its flanks must be among the faces.
  auto* direction = directions_.data();
  for (const auto& [latitude, count] :
       {std::pair(0, 24), {20, 16}, {-20, 16}, {45, 12}, {-45, 12}, {70, 7}, {-70, 7}, {90, 1}, {-90, 1}})
    for (int index = 0; index < count; ++index)
      *direction++ =
          from_ground(direction_of(2 * kPi * index / count) * std::cos(radians(latitude)), std::sin(radians(latitude)));
  const std::vector<Region> regions = regions_of(anatomy.figure);
  const Pose world = to_world(skeleton, anatomy.stance);
  const std::vector<Affine> matrices = world_matrices(skeleton, anatomy.stance);
  std::vector<float> radii;
  for (const Part& part : character.parts) {
    const std::vector<Vec3> points = deform(character, part, matrices, morph_weights(character, part, nullptr, 0));
    std::map<int, Hull> hulls;
    for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
      const std::vector<int> movers = movers_of(character, part, vertex);
      const Vec3& point = points[vertex];
      const int side = skeleton.is_below(movers[0], body.legs[kLeft].upper) ||
                               (body.chest >= 0 && skeleton.is_below(movers[0], body.arms[kLeft].upper))
                           ? kLeft
                           : kRight;
      if (const Leg& leg = body.legs[side]; regions[movers[0]] == Region::Foot) {
        const Vec3 up = anatomy.part_rotation(world, leg.end) * Vec3::UnitY();
        toe_height_ = std::max(toe_height_.value_or(0), (toe_position(skeleton, world, leg) - point).dot(up));
      } else if (const Arm& arm = body.arms[side]; regions[movers[0]] == Region::Forearm) {
        const Vec3& elbow = world[arm.middle].translation;
        radii.push_back((point - elbow).cross((world[arm.end].translation - elbow).normalized()).norm());
      }
      for (int joint : movers) {
        if (regions[movers[0]] != Region::Trunk || regions[joint] != Region::Trunk) continue;
        if (body.head >= 0 && skeleton.is_below(joint, body.head)) joint = body.head;
        const auto [entry, added] = hulls.try_emplace(joint, Hull{joint, anatomy.axes[joint]});
        if (added) entry->second.reach.fill(-INFINITY);
        const Vec3 local = anatomy.part_rotation(world, joint).conjugate() * (point - world[joint].translation);
        for (int face = 0; face < kFaces; ++face)
          entry->second.reach[face] = std::max(entry->second.reach[face], directions_[face].dot(local));
      }
    }
    for (const auto& [joint, hull] : hulls) hulls_.push_back(hull);
  }
  arm_radius_ = percentile(radii, 0.5f, 0.035f * anatomy.figure.size);
}

float Flesh::depth(std::span<const Transform> world, const Arm& arm, const Quat& swing) const {
  const Vec3 &shoulder = world[arm.upper].translation, &elbow = world[arm.middle].translation;
  const Vec3 forearm = world[arm.end].translation - elbow;
  float deepest = -INFINITY;
  // From the elbow to the middle of the hand. Flesh gives, and most of all where the elbow meets the ribs.
  for (const auto& [along, share] : {std::pair(0.0f, -0.5f), {0.35f, 0.2f}, {0.7f, 0.7f}, {1.0f, 0.8f}, {1.3f, 0.8f}}) {
    const Vec3 point = shoulder + swing * (elbow + along * forearm - shoulder);
    for (const Hull& hull : hulls_) {
      const Vec3 local = (world[hull.joint].rotation * hull.axes).conjugate() * (point - world[hull.joint].translation);
      float inside = INFINITY;
      for (int face = 0; face < kFaces && inside > deepest; ++face)
        inside = std::min(inside, hull.reach[face] + share * arm_radius_ - directions_[face].dot(local));
      deepest = std::max(deepest, inside);
    }
  }
  return deepest;
}

Vec3 Flesh::way_out(const Anatomy& anatomy, std::span<const Transform> world, int side) const {
  const Body& body = anatomy.figure.body;
  const Arm& arm = body.arms[side];
  const Vec3 outwards = anatomy.part_rotation(world, body.chest) * Vec3(side == kLeft ? 1 : -1, 0, 0);
  const Vec3 held = (world[arm.middle].translation + world[arm.end].translation) / 2 - world[arm.upper].translation;
  const Vec3 axis = held.cross(outwards).normalized();
  const float most = std::min(angle_between(held, outwards), kMostSwing);
  float angle = 0, before = depth(world, arm, Quat::Identity());
  while (before > 0 && angle < most) {
    const float now = depth(world, arm, rotation_about(axis, angle + kSwingStep));
    angle += now > 0 ? kSwingStep : kSwingStep * before / (before - now);
    before = now;
  }
  // An arm that is not free at the limit gets no further. One that needs no turn still gives its axis.
  return axis * std::max(std::min(angle, most), 1e-6f);
}

void Flesh::clear_arms(const Anatomy& anatomy, Frames& frames) const {
  const Skeleton& skeleton = anatomy.figure.skeleton;
  const Body& body = anatomy.figure.body;
  if (hulls_.empty() || body.chest < 0) return;
  Pose world(skeleton.size());
  for (const int side : {kLeft, kRight}) {
    std::vector<Vec3> ways(frames.size());
    OffsetCurve swing(frames.size(), kSwingFade * frames.fps());
    for (int frame = 0; frame < frames.size(); ++frame) {
      to_world(skeleton, frames[frame], world);
      ways[frame] = way_out(anatomy, world, side);
      swing.keep_above(frame, ways[frame].norm());
    }
    const std::vector<float> angles = blurred(swing.solve(), 0.05f * static_cast<float>(frames.fps()));
    const int shoulder = body.arms[side].upper;
    for (int frame = 0; frame < frames.size(); ++frame) {
      const Quat turn = rotation_exp(ways[frame].normalized() * angles[frame]);
      set_world_rotation(skeleton, frames[frame], shoulder,
                         turn * world_transform(skeleton, frames[frame], shoulder).rotation);
    }
  }
}

}  // namespace gambol::detail
