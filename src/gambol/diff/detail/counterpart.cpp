#include "gambol/diff/detail/counterpart.h"

#include "gambol/rig/convention.h"
#include "gambol/rig/detail/mapped_curve.h"

namespace gambol::detail {
namespace {

constexpr int kProbedPoses = 3;
constexpr std::array kKnownUnits = {1.0, 0.3048, 0.1, kCmuUnit, 0.0254, 0.01, 0.001};

bool is_near(const Transform& a, const Transform& b) {
  return degrees_between(a.rotation, b.rotation) < 0.01f && a.scale.isApprox(b.scale, 1e-5f);
}

bool is_identity(const Transform& transform) {
  return transform.translation.isZero(0) && transform.rotation.vec().isZero(0) && transform.scale.isOnes(0);
}

/// Its rotation and its mean scale.
Transform turn_and_size(const Transform& transform) {
  const float size = transform.scale.cwiseAbs().mean();
  return {.rotation = transform.rotation.normalized(), .scale = Vec3::Constant(size > 1e-9f && size < 1e9f ? size : 1)};
}

/// Takes a scale along a joint's axes to one along turned axes: exact for an even scale and for right angles.
Mat3 scale_map(const Transform& parent, const Transform& axes) {
  return axes.rotation.toRotationMatrix().cwiseAbs2() * (parent.scale.x() / axes.scale.x());
}

Track converted(const Track& track, const Transform& parent, const Transform& axes) {
  const Mat3 stretch = scale_map(parent, axes);
  const auto carried = [=](const Vec3& point) -> Vec3 { return parent.rotation * point * parent.scale.x(); };
  const auto placed = [=](const Vec3& point) -> Vec3 { return carried(point) + parent.translation; };
  const auto reframed = [=](const Quat& turn) { return parent.rotation * turn * axes.rotation.conjugate(); };
  const auto stretched = [=](const Vec3& scale) -> Vec3 { return stretch * scale; };
  return {.translation = mapped_curve(track.translation, placed, carried),
          .rotation = mapped_curve(track.rotation, reframed, reframed),
          .scale = mapped_curve(track.scale, stretched, stretched),
          .weights = track.weights};
}

/// Whether no clip moves the joint from its rest pose.
bool is_fixed(const Character& character, int joint) {
  const Track none;
  const JointMotion still{.track = &none, .rest = character.skeleton[joint].rest};
  return std::ranges::all_of(character.clips, [&](const Clip& clip) {
    if (joint >= std::ssize(clip.tracks)) return true;
    const JointMotion moving{.track = &clip.tracks[joint], .rest = still.rest};
    return std::ranges::all_of(std::span(kChannels).first(3),
                               [&](Channel channel) { return differing_spans(still, moving, channel).empty(); });
  });
}

/// The nearest ancestor that has a partner, and the transform of those between, if none of them ever moves.
std::optional<std::pair<int, Transform>> way_up(const Character& character, std::span<const int> partners, int joint) {
  Transform between;
  int above = character.skeleton.parent(joint);
  for (; above >= 0 && partners[above] < 0; above = character.skeleton.parent(above)) {
    const Transform& rest = character.skeleton[above].rest;
    if (!rest.scale.isApprox(turn_and_size(rest).scale, 1e-4f) || !is_fixed(character, above)) return std::nullopt;
    between = rest * between;
  }
  return std::pair(above, between);
}

}  // namespace

Counterpart::Counterpart(const Character& before, const Character& after, const Pairing& joints)
    : before_(before), after_(after), joints_(joints) {
  probes_.emplace_back(before.skeleton.rest_pose(), after.skeleton.rest_pose());
  for (const Clip& late : after.clips) {
    auto early = std::ranges::find(before.clips, late.name, &Clip::name);
    if (before.clips.size() == 1 && after.clips.size() == 1) early = before.clips.begin();
    if (early == before.clips.end()) continue;
    for (int probe = 0; probe < kProbedPoses; ++probe) {
      const double share = (probe + 0.5) / kProbedPoses;
      probes_.emplace_back(sample_pose(before.skeleton, *early, std::lerp(early->start(), early->end(), share)),
                           sample_pose(after.skeleton, late, std::lerp(late.start(), late.end(), share)));
    }
    break;
  }
  frames_ = frames_for({}, false);
  Misfit least = misfit(frames_);
  for (const Transform& world : possible_worlds())
    for (const bool by_rest_pose : {false, true}) {
      if (least.all == 0) return;
      Frames frames = frames_for(world, by_rest_pose);
      // Where few joints have other axes, someone has edited their rest pose.
      const auto unlike = std::ranges::count_if(frames.axes, [](const Transform& axes) { return !is_near(axes, {}); });
      if (by_rest_pose && 2 * unlike <= std::ssize(frames.axes) - std::ranges::count(joints.to_before, -1)) continue;
      const Misfit fit = misfit(frames);
      if (fit.all < 0.5f * least.all || (fit.all < least.all && fit.at_rest < 0.25f * least.at_rest)) {
        frames_ = std::move(frames);
        least = fit;
      }
    }
}

std::vector<Transform> Counterpart::possible_worlds() const {
  const Convention &early = before_.source, &late = after_.source;
  std::vector<float> factors = {1};
  std::vector<float> ratios;
  const auto stretches_before = joint_motions(before_, {}), stretches_after = joint_motions(after_, {});
  const auto length = [](const JointMotion& joint) { return joint.rest.translation.norm() * joint.metres_per_unit; };
  for (int joint = 0; joint < after_.skeleton.size(); ++joint)
    if (joints_.to_before[joint] >= 0 && length(stretches_after[joint]) > 0)
      ratios.push_back(length(stretches_before[joints_.to_before[joint]]) / length(stretches_after[joint]));
  std::ranges::sort(ratios);
  if (!ratios.empty() && early.converted && late.converted) {
    // Only a mix-up of known units is forgiven: a figure that was made a tenth larger has changed.
    const float ratio = ratios[ratios.size() / 2];
    for (const double unit_before : kKnownUnits)
      for (const double unit_after : kKnownUnits) {
        const double factor =
            (late.unit_guessed ? unit_after / late.unit : 1) / (early.unit_guessed ? unit_before / early.unit : 1);
        if (factors.size() == 1 && std::abs(factor / ratio - 1) < 5e-4 && std::abs(factor - 1) > 1e-6)
          factors.push_back(static_cast<float>(factor));
      }
  }
  std::vector<Quat> turns = {Quat::Identity()};
  if (early.up_guessed || late.up_guessed) turns = {turns[0], to_y_up(UpAxis::Z), to_y_up(UpAxis::Z).conjugate()};
  std::vector<Transform> worlds;
  for (const Quat& turn : turns)
    for (const float factor : factors) worlds.push_back({.rotation = turn, .scale = Vec3::Constant(factor)});
  return worlds;
}

Counterpart::Frames Counterpart::frames_for(const Transform& world, bool by_rest_pose) const {
  const Skeleton& skeleton = after_.skeleton;
  Frames frames{world, std::vector(skeleton.size(), Transform{.scale = world.scale}),
                std::vector<Transform>(skeleton.size())};
  const Pose early = to_world(before_.skeleton, probes_[0].first), late = to_world(skeleton, probes_[0].second);
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const int partner = joints_.to_before[joint], parent = skeleton.parent(joint);
    if (by_rest_pose && partner >= 0)
      frames.axes[joint] = turn_and_size(early[partner]).inverse() * world * turn_and_size(late[joint]);
    frames.parents[joint] = parent < 0 ? world : frames.axes[parent];
    if (partner < 0 || !is_reparented(before_.skeleton, skeleton, joints_, joint)) continue;
    const std::optional<Transform> across = bridge(frames, joint);
    if (!across) continue;
    const Transform plain = frames.parents[joint];
    const float plain_misfit = misfit(frames, joint, probes_);
    frames.parents[joint] = *across;
    if (misfit(frames, joint, probes_) >= plain_misfit) frames.parents[joint] = plain;
  }
  return frames;
}

/// Between the frames of a joint's two parents, where they differ only by fixed joints that one revision lacks.
std::optional<Transform> Counterpart::bridge(const Frames& frames, int joint) const {
  const auto early = way_up(before_, joints_.to_after, joints_.to_before[joint]);
  const auto late = way_up(after_, joints_.to_before, joint);
  if (!early || !late || early->first != (late->first < 0 ? -1 : joints_.to_before[late->first])) return std::nullopt;
  return early->second.inverse() * (late->first < 0 ? frames.world : frames.axes[late->first]) * late->second;
}

Transform Counterpart::convert(const Frames& frames, int joint, const Transform& local) {
  const Transform &parent = frames.parents[joint], &axes = frames.axes[joint];
  if (is_identity(parent) && is_identity(axes)) return local;
  return {parent * local.translation, parent.rotation * local.rotation * axes.rotation.conjugate(),
          scale_map(parent, axes) * local.scale};
}

float Counterpart::misfit(const Frames& frames, int joint, std::span<const Probe> probes) const {
  const auto apart = [](const Vec3& a, const Vec3& b) {
    const float share = (a - b).norm() / (a.norm() + b.norm() + 1e-4f);
    return share > 1e-3f ? share : 0;
  };
  float sum = 0;
  for (const auto& [early, late] : probes) {
    const Transform &a = early[joints_.to_before[joint]], b = convert(frames, joint, late[joint]);
    const float angle = degrees_between(a.rotation, b.rotation);
    sum += apart(a.translation, b.translation) + apart(a.scale, b.scale) + (angle > 0.05f ? angle / 180 : 0);
  }
  return sum;
}

Counterpart::Misfit Counterpart::misfit(const Frames& frames) const {
  Misfit sum;
  for (int joint = 0; joint < after_.skeleton.size(); ++joint) {
    if (joints_.to_before[joint] < 0) continue;
    sum.at_rest += misfit(frames, joint, std::span(probes_).first(1));
    sum.all += misfit(frames, joint, probes_);
  }
  return sum;
}

int Counterpart::joints_with_own_axes() const {
  std::vector<Transform> paired;
  for (int joint = 0; joint < after_.skeleton.size(); ++joint)
    if (joints_.to_before[joint] >= 0) paired.push_back(frames_.axes[joint]);
  if (paired.empty()) return 0;
  const Transform usual = paired[paired.size() / 2];
  return static_cast<int>(std::ranges::count_if(paired, [&](const Transform& axes) { return !is_near(axes, usual); }));
}

MotionPair Counterpart::motions(const Clip& before, const Clip& after) const {
  MotionPair pair;
  pair.clip_before = &before;
  pair.clip_after = &after;
  pair.before = joint_motions(before_, before);
  pair.after = joint_motions(after_, after);
  for (int joint = 0; joint < after_.skeleton.size(); ++joint) {
    const Transform &parent = frames_.parents[joint], &axes = frames_.axes[joint];
    if (is_identity(parent) && is_identity(axes)) continue;
    JointMotion& motion = pair.after[joint];
    motion.rest = convert(joint, motion.rest);
    motion.metres_per_unit *= frames_.world.scale.x() / parent.scale.x();
    motion.track = &pair.rewritten.emplace_back(converted(*motion.track, parent, axes));
  }
  return pair;
}

}  // namespace gambol::detail
