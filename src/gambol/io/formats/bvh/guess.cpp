// BVH states neither its unit nor its up axis.

#include "gambol/io/formats/bvh/bvh.h"
#include "gambol/rig/body.h"

namespace gambol::detail::bvh {
namespace {

constexpr double kAdultLeg = 0.84;      // Metres from hip to ankle.
constexpr float kLegsPerReach = 0.38f;  // A person's leg, as a part of the way from a toe to a finger.
constexpr int kSampledPoses = 12;
constexpr int kY = 1, kZ = 2;

/// Some exporters leave OFFSET at zero and give the bones only in position channels.
Skeleton with_bone_lengths(const Skeleton& skeleton, const Clip& clip) {
  std::vector<Joint> joints = skeleton.joints();
  for (std::size_t joint = 0; joint < clip.tracks.size(); ++joint)
    if (Vec3& offset = joints[joint].rest.translation; joints[joint].parent >= 0 && offset.isZero(0))
      offset = clip.tracks[joint].translation.at(0, offset);
  return Skeleton(std::move(joints));
}

/// The longest way along the bones from one end of the skeleton to another.
float longest_reach(const Skeleton& skeleton) {
  std::vector<float> below(skeleton.size());
  for (int joint = 0; joint < skeleton.size(); ++joint)
    below[joint] = skeleton[joint].tip.value_or(Vec3::Zero()).norm();
  float longest = 0;
  for (int joint = skeleton.size() - 1; joint >= 0; --joint) {
    longest = std::max(longest, below[joint]);
    const int parent = skeleton.parent(joint);
    if (parent < 0) continue;
    const float branch = below[joint] + skeleton[joint].rest.translation.norm();
    longest = std::max(longest, below[parent] + branch);
    below[parent] = std::max(below[parent], branch);
  }
  return longest;
}

/// Only bone lengths count, so every clip of a performer gets the same unit.
double likeliest_unit(float leg, const std::vector<double>& units) {
  if (!(leg > 0)) return 0.01;
  return *std::ranges::min_element(units, {}, [=](double unit) {
    const double excess = std::log(leg * unit / kAdultLeg);
    return excess > 0 ? excess / 0.15 : -excess / 0.25;  // Children are commoner than giants.
  });
}

Vec3 feet_to_hips(const Body& body, const Pose& world) {
  const auto leg = [&](int side) {
    return world[body.legs[side].upper].translation - world[body.legs[side].end].translation;
  };
  return (leg(kLeft) + leg(kRight)).normalized();
}

/// Means over the clip, along each axis.
struct Evidence {
  Vec3 off_floor = Vec3::Zero();  ///< How far the lowest joint is from 0, in legs.
  Vec3 extent = Vec3::Zero();     ///< In legs.
  Vec3 upright = Vec3::Zero();    ///< The direction from the feet to the hips.
};

Evidence gather_evidence(const Skeleton& skeleton, const Clip& clip, const std::optional<Body>& body, float leg) {
  Evidence evidence;
  const double duration = clip.duration();
  for (int sample = 0; sample < kSampledPoses; ++sample) {
    const Pose world = to_world(skeleton, sample_pose(skeleton, clip, duration * (sample + 0.5) / kSampledPoses));
    Eigen::AlignedBox3f box;
    // Joints above the hips in the hierarchy often stay at the origin, which is on the floor of every axis.
    for (int joint = body ? body->hips : std::min(1, skeleton.size() - 1); joint < skeleton.size(); ++joint)
      box.extend(world[joint].translation);
    evidence.off_floor += box.min().cwiseAbs() / (leg * kSampledPoses);
    evidence.extent += box.sizes() / (leg * kSampledPoses);
    if (body) evidence.upright += feet_to_hips(*body, world) / kSampledPoses;
  }
  return evidence;
}

/// The zero pose decides, unless the figure plainly stands on the floor of the other axis. Motion alone would
/// be misled by a clip that lies or crawls throughout.
bool biped_is_z_up(const Skeleton& skeleton, const Body& body, const Evidence& evidence) {
  const int at_rest = feet_to_hips(body, to_world(skeleton, skeleton.rest_pose())).z() > 0.7f ? kZ : kY;
  const int other = kY + kZ - at_rest;
  const bool stands_on_other = evidence.upright[other] > evidence.upright[at_rest] + 0.5f &&
                               evidence.off_floor[other] < (other == kY ? 0.5f : 0.2f) &&
                               evidence.off_floor[other] < evidence.off_floor[at_rest];
  return (stands_on_other ? other : at_rest) == kZ;
}

bool creature_is_z_up(const Skeleton& skeleton, const Evidence& evidence) {
  return skeleton.size() >= 8 && evidence.extent.z() > 0.3f && evidence.off_floor.z() < 0.15f &&
         evidence.off_floor.y() > 0.3f;
}

}  // namespace

Convention guess_convention(const Skeleton& as_written, const Clip& clip) {
  const Skeleton skeleton = with_bone_lengths(as_written, clip);
  const std::optional<Body> body = find_body(skeleton);
  const float leg = body ? leg_length(skeleton, *body) : kLegsPerReach * longest_reach(skeleton);
  Convention convention{.unit_guessed = true, .up_guessed = true};
  // What is not a person may be of any size, which tells only the commonest units apart.
  convention.unit = body ? likeliest_unit(leg, {1, 0.3048, 0.1, kCmuUnit, 0.0254, 0.01, 0.001})
                         : likeliest_unit(leg, {1, 0.01, 0.001});
  if (!(leg > 0)) return convention;
  const Evidence evidence = gather_evidence(skeleton, clip, body, leg);
  if (body ? biped_is_z_up(skeleton, *body, evidence) : creature_is_z_up(skeleton, evidence)) convention.up = UpAxis::Z;
  return convention;
}

}  // namespace gambol::detail::bvh
