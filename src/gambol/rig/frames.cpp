#include "gambol/rig/frames.h"

#include <fmt/core.h>

#include "gambol/rig/detail/pose_size.h"

namespace gambol {
namespace {

constexpr double kMostTransforms = 2e8;  // About 10 GB.

Curve<Vec3> vector_curve(const Frames& frames, int joint, Vec3 Transform::* part, const Vec3& rest, double start) {
  bool moves = false;
  for (int frame = 0; frame < frames.size() && !moves; ++frame)
    moves = (frames[frame][joint].*part - rest).norm() > 1e-6f * std::max(rest.norm(), 1e-2f);
  if (!moves) return {};
  std::vector<Vec3> values(frames.size());
  for (int frame = 0; frame < frames.size(); ++frame) values[frame] = frames[frame][joint].*part;
  return Curve<Vec3>::sampled(start, frames.fps(), std::move(values));
}

Curve<Quat> rotation_curve(const Frames& frames, int joint, const Quat& rest, double start) {
  std::vector<Quat> values(frames.size());
  bool moves = joint == 0;
  for (int frame = 0; frame < frames.size(); ++frame) {
    Quat value = frames[frame][joint].rotation.normalized();
    // Readers that blend components take the long way round between q and -q.
    if (value.dot(frame > 0 ? values[frame - 1] : rest) < 0) value.coeffs() *= -1;
    moves = moves || (value.coeffs() - rest.coeffs()).norm() > 1e-6f;
    values[frame] = value;
  }
  return moves ? Curve<Quat>::sampled(start, frames.fps(), std::move(values)) : Curve<Quat>();
}

}  // namespace

void Frames::push_back(std::span<const Transform> pose) {
  if (std::ssize(pose) != joints_)
    throw Error(fmt::format("a pose of {} joints does not fit frames of {}", pose.size(), joints_),
                "give it one transform per joint");
  transforms_.insert(transforms_.end(), pose.begin(), pose.end());
}

Frames Frames::slice(int first, int last) const {
  last = std::clamp(last, 0, size());
  first = std::clamp(first, 0, last);
  Frames part(joints_, fps_);
  part.transforms_.assign(transforms_.data() + offset(first), transforms_.data() + offset(last));
  return part;
}

Frames sample_frames(const Skeleton& skeleton, const Clip& clip, double fps, double from, double to) {
  // A frame time such as .0083333 leaves the last key a hair short of its frame.
  const double count = std::floor(std::max(to - from, 0.0) * fps + 0.02) + 1;
  if (!(fps > 0) || !(count * std::max(skeleton.size(), 1) <= kMostTransforms))
    throw Error(
        fmt::format("clip \"{}\" cannot be sampled for {:g} s at {:g} frames a second", clip.name, to - from, fps),
        "use a shorter span, or a lower but positive rate");
  Frames frames(skeleton.size(), fps, static_cast<int>(count));
  for (int frame = 0; frame < frames.size(); ++frame) sample_pose(skeleton, clip, from + frame / fps, frames[frame]);
  return frames;
}

Frames sample_frames(const Skeleton& skeleton, const Clip& clip, double fps) {
  return sample_frames(skeleton, clip, fps, clip.start(), clip.end());
}

Clip to_clip(const Skeleton& skeleton, const Frames& frames, std::string name, double start) {
  if (frames.joints() > skeleton.size()) detail::require_pose_size(skeleton, frames.joints());
  Clip clip{.name = std::move(name), .fps = frames.fps(), .tracks = std::vector<Track>(frames.joints())};
  for (int joint = 0; joint < frames.joints(); ++joint) {
    const Transform& rest = skeleton[joint].rest;
    Track& track = clip.tracks[joint];
    track.translation = vector_curve(frames, joint, &Transform::translation, rest.translation, start);
    track.rotation = rotation_curve(frames, joint, rest.rotation, start);
    track.scale = vector_curve(frames, joint, &Transform::scale, rest.scale, start);
  }
  return clip;
}

std::vector<Vec3> joint_path(const Skeleton& skeleton, const Frames& frames, int joint) {
  std::vector<Vec3> path(frames.size());
  for (int frame = 0; frame < frames.size(); ++frame)
    path[frame] = world_transform(skeleton, frames[frame], joint).translation;
  return path;
}

}  // namespace gambol
