#include "gambol/rig/clip.h"

#include <fmt/core.h>

namespace gambol {
namespace {

std::pair<double, double> key_span(const Clip& clip) {
  std::optional<std::pair<double, double>> span;
  const auto widen = [&](const auto& curve) {
    if (curve.empty()) return;
    span = span ? std::pair(std::min(span->first, curve.start()), std::max(span->second, curve.end()))
                : std::pair(curve.start(), curve.end());
  };
  for (const Track& track : clip.tracks) {
    widen(track.translation);
    widen(track.rotation);
    widen(track.scale);
    widen(track.weights);
  }
  return span.value_or(std::pair(0.0, 0.0));
}

}  // namespace

double Clip::start() const { return key_span(*this).first; }
double Clip::end() const { return key_span(*this).second; }

void sample_pose(const Skeleton& skeleton, const Clip& clip, double time, std::span<Transform> pose) {
  if (std::ssize(pose) != skeleton.size() || std::ssize(clip.tracks) > skeleton.size())
    throw Error(fmt::format("clip \"{}\" has {} tracks and the pose {} joints, but the skeleton has {}", clip.name,
                            clip.tracks.size(), pose.size(), skeleton.size()),
                "sample a clip on the skeleton that it was made for");
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const Transform& rest = skeleton[joint].rest;
    if (joint >= std::ssize(clip.tracks)) {
      pose[joint] = rest;
      continue;
    }
    const Track& track = clip.tracks[joint];
    pose[joint] = {track.translation.at(time, rest.translation), track.rotation.at(time, rest.rotation).normalized(),
                   track.scale.at(time, rest.scale)};
  }
}

Pose sample_pose(const Skeleton& skeleton, const Clip& clip, double time) {
  Pose pose(skeleton.size());
  sample_pose(skeleton, clip, time, pose);
  return pose;
}

}  // namespace gambol
