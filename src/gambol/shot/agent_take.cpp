#include "gambol/shot/agent_take.h"

#include "gambol/edit/detail/signal.h"
#include "gambol/shot/detail/splice.h"

namespace gambol {

Frames evaluate(const Library& library, const AgentTake& take, double fps) {
  Frames frames = detail::poses_at(detail::blend_poses(library, take.schedule), take.clock, fps);
  add_root_motion(library.figure, frames, take.path, take.lean, take.height);
  for (int frame = 0; frame < frames.size(); ++frame)
    apply_foot_correction(library.figure, take.feet[frame], frames[frame]);
  return frames;
}

std::vector<ClipUse> clips_used(const Library& library, const AgentTake& take, double fps) {
  const auto time_of = [&](int played) {
    const auto frame = std::ranges::lower_bound(take.clock, static_cast<float>(played) - 0.5f) - take.clock.begin();
    return static_cast<double>(std::min(frame, std::ssize(take.clock) - 1)) / fps;
  };
  std::vector<ClipUse> uses;
  int played = 0;
  for (const Segment& segment : take.schedule) {
    const LibraryClip& clip = library.clips[library.frames[segment.first].clip];
    const ClipUse use{clip.name, clip.mirrored, time_of(played), time_of(played + segment.count),
                      clip.time_of(segment.first)};
    if (use.to > use.from) uses.push_back(use);
    played += segment.count;
  }
  return uses;
}

std::vector<Label> labels_shown(const Library& library, const AgentTake& take, double fps) {
  const std::vector<int> played = detail::frames_of(take.schedule);
  const int count = static_cast<int>(take.clock.size());
  std::vector<Label> labels;
  for (int label = 0; label < std::ssize(library.labels); ++label) {
    const auto shown = [&](int frame) { return library.frames[played[std::lround(take.clock[frame])]].has(label); };
    for (const detail::Run& run : detail::runs_of(count, shown))
      labels.push_back({library.labels[label], run.first / fps, std::min(run.last, count - 1) / fps});
  }
  std::ranges::stable_sort(labels, {}, &Label::from);
  return labels;
}

}  // namespace gambol
