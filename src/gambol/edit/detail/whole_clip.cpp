#include "gambol/edit/detail/whole_clip.h"

#include "gambol/edit/detail/signal.h"
#include "gambol/edit/detail/standing.h"

namespace gambol::detail {

namespace {

/// The zero pose, or one with both sides alike and the arms straight.
bool is_calibration(const Figure& figure, std::span<const Transform> pose) {
  const Pose world = to_world(figure.skeleton, pose);
  bool straight = true, at_rest = true;
  for (const Arm& arm : figure.body.arms)
    if (arm.end >= 0)
      straight = straight && angle_between(world[arm.middle].translation - world[arm.upper].translation,
                                           world[arm.end].translation - world[arm.middle].translation) < radians(20);
  for (const int joint : landmark_joints(figure.body))
    if (joint != figure.body.hips)
      at_rest = at_rest && pose[joint].rotation.isApprox(figure.skeleton[joint].rest.rotation, 1e-4f);
  return at_rest || (straight && posture_of(figure, pose) == Posture::Neutral);
}

}  // namespace

double first_real_frame(const Figure& figure, const Clip& clip) {
  constexpr int kFramesAfter = 5;
  // One frame is added, but a filter may have smeared it over several.
  const int most_added = static_cast<int>(std::clamp(0.08 * clip.fps, 2.0, 100.0));
  const double first = clip.start();
  const Frames head = sample_frames(figure.skeleton, clip, clip.fps, first,
                                    std::min(first + (most_added + kFramesAfter) / clip.fps, clip.end()));
  if (head.size() <= most_added + 1 || !is_calibration(figure, head[0])) return first;
  std::vector<float> steps(head.size());
  for (const int joint : landmark_joints(figure.body)) {
    const std::vector<Vec3> path = joint_path(figure.skeleton, head, joint);
    for (int frame = 1; frame < head.size(); ++frame)
      steps[frame] = std::max(steps[frame], (path[frame] - path[frame - 1]).norm());
  }
  const float usual = percentile({steps.begin() + most_added + 1, steps.end()}, 0.5f);
  if (std::ranges::max(steps) < std::max(0.15f * figure.size, 2.5f * usual)) return first;
  int start = 0;
  for (int frame = 1; frame <= most_added; ++frame)
    if (steps[frame] > 2 * usual + 0.01f * figure.size) start = frame;
  return first + start / clip.fps;
}

double figure_end(const Skeleton& skeleton, const Body& body, const Clip& clip) {
  Clip own;
  for (int joint = 0; joint < std::ssize(clip.tracks); ++joint)
    if (skeleton.is_below(joint, body.hips) || skeleton.is_below(body.hips, joint))
      own.tracks.push_back(clip.tracks[joint]);
  return own.duration() > 0 ? own.end() : clip.end();
}

Frames typical_motion(const Figure& figure, std::span<const Clip> clips) {
  constexpr double kRate = 30, kSeconds = 120;
  Frames all(figure.skeleton.size(), kRate);
  for (const Clip& clip : clips) {
    const double start = first_real_frame(figure, clip);
    const double end =
        std::min(figure_end(figure.skeleton, figure.body, clip), start + kSeconds / static_cast<double>(clips.size()));
    const Frames frames = sample_frames(figure.skeleton, clip, kRate, start, end);
    for (int frame = 0; frame < frames.size(); ++frame) all.push_back(frames[frame]);
  }
  return all;
}

Frames every_frame(const Skeleton& skeleton, const Clip& clip, double end) {
  return sample_frames(skeleton, clip, clip.fps, clip.start(), std::min(end, clip.end()) + 0.95 / clip.fps);
}

Clip with_frames(const Skeleton& skeleton, const Clip& clip, const Frames& frames) {
  Clip result = to_clip(skeleton, frames, clip.name, clip.start());
  for (std::size_t joint = 0; joint < clip.tracks.size(); ++joint)
    result.tracks[joint].weights = clip.tracks[joint].weights;
  result.labels = clip.labels;
  result.contacts = clip.contacts;
  return result;
}

Frames edit_keeping_cycle(const Figure& figure, const Frames& frames, const std::function<Frames(Frames)>& edit) {
  const int steps = frames.size() - 1, hips = figure.body.hips;
  const Pose first = to_world(figure.skeleton, frames[0]), last = to_world(figure.skeleton, frames[steps]);
  const Vec3 travel = from_ground(on_ground(last[hips].translation - first[hips].translation));
  const auto returns = [&](int joint) {
    return (last[joint].translation - travel - first[joint].translation).norm() < 0.002f * figure.size;
  };
  if (steps < 2 || !std::ranges::all_of(landmark_joints(figure.body), returns)) return edit(frames);
  const int spare = spare_turns(1.5, frames.fps(), steps);
  Frames turns(frames.joints(), frames.fps(), (2 * spare + 1) * steps + 1);
  for (int frame = 0; frame < turns.size(); ++frame) {
    // The turn that is kept has its own last frame, for whatever else in the file does not close.
    const int turn = frame == (spare + 1) * steps ? spare : frame / steps;
    std::ranges::copy(frames[frame - turn * steps], turns[frame].begin());
    if (turn != spare) move_hips(figure, turns[frame], {travel * static_cast<float>(turn - spare)});
  }
  return edit(std::move(turns)).slice(spare * steps, (spare + 1) * steps + 1);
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
