#include "gambol/edit/detail/whole_clip.h"

namespace gambol::detail {

double first_real_frame(const Figure& figure, const Clip& clip) {
  constexpr int kMostAddedFrames = 4;
  const double first = clip.start();
  const Frames head = sample_frames(figure.skeleton, clip, clip.fps, first,
                                    std::min(first + (kMostAddedFrames + 3) / clip.fps, clip.end()));
  const std::vector<int> landmarks = landmark_joints(figure.body);
  // Fast keyed motion also jumps, but not by many times its next steps.
  std::vector<float> steps(head.size());
  for (const int joint : landmarks) {
    const std::vector<Vec3> path = joint_path(figure.skeleton, head, joint);
    for (int frame = 1; frame < head.size(); ++frame)
      steps[frame] = std::max(steps[frame], (path[frame] - path[frame - 1]).norm());
  }
  int start = 0;
  for (int frame = 1; frame + 2 < head.size() && frame <= kMostAddedFrames; ++frame)
    if (steps[frame] > 0.15f * figure.size && steps[frame] > 4 * std::max(steps[frame + 1], steps[frame + 2]))
      start = frame;
  return first + start / clip.fps;
}

Frames typical_motion(const Figure& figure, std::span<const Clip> clips) {
  constexpr double kRate = 30, kSeconds = 120;
  Frames all(figure.skeleton.size(), kRate);
  for (const Clip& clip : clips) {
    const double start = first_real_frame(figure, clip);
    const double end = std::min(clip.end(), start + kSeconds / static_cast<double>(clips.size()));
    const Frames frames = sample_frames(figure.skeleton, clip, kRate, start, end);
    for (int frame = 0; frame < frames.size(); ++frame) all.push_back(frames[frame]);
  }
  return all;
}

Frames every_frame(const Skeleton& skeleton, const Clip& clip) {
  return sample_frames(skeleton, clip, clip.fps, clip.start(), clip.end() + 0.95 / clip.fps);
}

Clip with_frames(const Skeleton& skeleton, const Clip& clip, const Frames& frames) {
  Clip result = to_clip(skeleton, frames, clip.name, clip.start());
  for (std::size_t joint = 0; joint < clip.tracks.size(); ++joint)
    result.tracks[joint].weights = clip.tracks[joint].weights;
  result.labels = clip.labels;
  result.contacts = clip.contacts;
  return result;
}

std::vector<Label> labels_within(std::span<const Label> labels, double from, double to) {
  std::vector<Label> kept;
  for (const Label& label : labels) {
    Label part{label.name, std::max(label.from, from) - from, std::min(label.to, to) - from};
    // One that only touches an end has nothing left, unless it never had a length.
    if (part.to < part.from || (part.to == part.from && label.to > label.from)) continue;
    if (label.peak && *label.peak >= from && *label.peak <= to) part.peak = *label.peak - from;
    kept.push_back(std::move(part));
  }
  return kept;
}

}  // namespace gambol::detail
