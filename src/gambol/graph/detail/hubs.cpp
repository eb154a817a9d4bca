#include "gambol/graph/detail/hubs.h"

#include "gambol/edit/detail/signal.h"

namespace gambol::detail {
namespace {

constexpr float kStill = 0.1f;  // Metres per second.
constexpr int kSpacing = 15;    // Frames between the ways to a hub.
constexpr std::size_t kMostTried = 100;

/// Long enough to enter. Standing is without any other label.
std::vector<Run> still_runs(const Library& library, int label) {
  std::vector<Run> runs;
  for (const LibraryClip& clip : library.clips) {
    const auto still = [&](int frame) {
      const LibraryFrame& own = library.frames[clip.first + frame];
      return own.usable && !own.in_action &&
             (label == kIdle ? own.labels == 1 << kIdle : own.has(label) && own.speed < kStill);
    };
    for (const Run& run : runs_of(clip.count, still))
      if (run.size() > kSettleFrames + 1) runs.push_back({clip.first + run.first, clip.first + run.last});
  }
  return runs;
}

int door_of(const Run& run) { return run.last - kSettleFrames - 2; }

/// The frame of a level floor that is most like all the doors, or -1.
int find_hub(const Library& library, std::span<const Run> runs, const TransitionMap& map, float limit) {
  std::vector<int> tried;
  for (const Run& run : runs)
    for (int frame = run.first; frame + 2 * kSettleFrames < run.last; frame += kSpacing)
      if (!library.frames[frame].uneven && !library.frames[frame + kSettleFrames].uneven) tried.push_back(frame);
  int hub = -1;
  float least = INFINITY;
  for (std::size_t index = 0; index < tried.size(); index += 1 + tried.size() / kMostTried) {
    float sum = 0;
    for (const Run& run : runs)
      for (const int frame : {tried[index], tried[index] + kSettleFrames})
        sum += std::min(map.distance(frame, door_of(run)), limit);
    if (sum >= least) continue;
    least = sum;
    hub = tried[index];
  }
  return hub;
}

}  // namespace

std::vector<Transition> hub_transitions(const Library& library, const TransitionMap& map, float limit) {
  std::vector<Transition> transitions;
  const auto join = [&](int from, int like) {
    const float distance = map.distance(from, like);
    const bool good = distance < limit && std::abs(from - like) > kSettleFrames + 1;
    if (good) transitions.push_back({from, like + 1, distance});
    return good;
  };
  for (int label = 0; label < std::ssize(library.labels); ++label) {
    if (label != kIdle && label <= kJump) continue;
    const std::vector<Run> runs = still_runs(library, label);
    const int hub = find_hub(library, runs, map, limit);
    if (hub < 0) continue;
    for (const Run& run : runs) {
      for (int frame = run.first; frame < run.last;) frame += join(frame, hub) ? kSpacing : 1;
      for (int like = door_of(run); like >= std::max(run.first, door_of(run) - kSpacing); --like)
        if (join(hub + kSettleFrames, like)) break;
    }
  }
  return transitions;
}

}  // namespace gambol::detail
