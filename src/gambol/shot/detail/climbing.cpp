#include "gambol/shot/detail/climbing.h"

#include <utility>

#include "gambol/edit/detail/signal.h"
#include "gambol/edit/plants.h"

namespace gambol::detail {
namespace {

constexpr float kLeastStair = 0.11f;  // Metres.
constexpr float kLeastStairGrade = 0.4f;

/// One clip, travelling and rising as it was captured.
struct Replay {
  Replay(const Library& library, const LibraryClip& clip)
      : feet(trace_feet(library.figure, library.poses.slice(clip.first, clip.first + clip.count))) {
    for (int frame = 0; frame < clip.count; ++frame) {
      const LibraryFrame& own = library.frames[clip.first + frame];
      path.push_back(frame > 0 ? after_step(path.back(), own.step) : Root());
      support.push_back(frame > 0 ? support.back() + own.rise : 0);
      contacts.push_back(own.planted);
      const auto carry = [&](Vec3& point) { point = path.back().transform() * point + Vec3(0, support.back(), 0); };
      carry(feet.hips[frame]);
      for (std::vector<Vec3>& points : feet.points) carry(points[frame]);
    }
    plants = find_plants(feet, contacts);
  }

  [[nodiscard]] Vec2 offset(const Plant& plant, int frame) const {
    return on_ground(plant.centre(feet)) - path[frame].position;
  }

  FootPaths feet;
  RootPath path;
  std::vector<float> support;
  std::vector<Planted> contacts;
  std::vector<Plant> plants;
};

/// The longest flight of an action, if it is between two plants and goes forward.
std::optional<Jump> jump_in(const Replay& replay, const SoleHeights& soles, const Action& action, int first) {
  Run flight;
  for (const Run& run : runs_of(replay.feet.frames(), [&](int frame) { return !replay.contacts[frame].any(); }))
    if (run.last > action.first - first && run.first < action.last - first && run.size() > flight.size()) flight = run;
  const auto before = std::ranges::find(replay.plants, flight.first, &Plant::last);
  const auto after = std::ranges::find(replay.plants, flight.last, &Plant::first);
  if (flight.size() < 5 || before == replay.plants.end() || after == replay.plants.end() || !after->bears)
    return std::nullopt;
  const int peak = action.peak - first;
  const Vec2 ahead = direction_of(replay.path[peak].heading);
  const float level = before->level(replay.feet, soles);
  Jump jump{action.peak, action.label, replay.offset(*before, peak).dot(ahead), replay.offset(*after, peak).dot(ahead),
            after->level(replay.feet, soles) - level};
  for (int frame = flight.first; frame < flight.last; ++frame) {
    float lowest = INFINITY;
    for (int point = 0; point < kFootPoints; ++point)
      lowest = std::min(lowest, replay.feet.points[point][frame].y() - soles.of(point));
    jump.clearance = std::max(jump.clearance, lowest - level);
  }
  return jump.landing - jump.take_off > 0.3f * replay.feet.size ? std::optional(jump) : std::nullopt;
}

}  // namespace

Climbing::Climbing(const MotionGraph& graph) : strides(graph.library().size()), size(graph.library().figure.size) {
  const Library& library = graph.library();
  std::array<std::vector<float>, 2> seconds, rises;
  std::vector<float> feet;
  for (const LibraryClip& clip : library.clips) {
    const Replay replay(library, clip);
    for (int frame = clip.first; frame < clip.first + clip.count; ++frame)
      strides[frame] = {.rise = library.frames[frame].rise, .slope = slope_of(library.frames[frame], size)};
    float rise_before = 0;
    for (const Plant* before = nullptr; const Plant& plant : replay.plants) {
      if (!plant.bears) continue;
      const float level = plant.level(replay.feet, library.soles);
      for (int frame = plant.first; frame < plant.last; ++frame) {
        Stride& stride = strides[clip.first + frame];
        stride.feet |= 1 << plant.side;
        stride.ahead[plant.side] = replay.offset(plant, frame).dot(direction_of(replay.path[frame].heading));
        if (stride.uneven()) stride.level[plant.side] = level - replay.support[frame];
      }
      feet.push_back(
          on_ground(plant.centre(replay.feet) - replay.feet.points[toe_point(plant.side)][plant.settled]).norm());
      const Plant* last = std::exchange(before, &plant);
      if (last == nullptr) continue;
      // Stairs are two steep steps running.
      const float ahead = (replay.offset(plant, plant.first) - replay.offset(*last, plant.first))
                              .dot(direction_of(replay.path[plant.first].heading));
      float rise = level - last->level(replay.feet, library.soles);
      if (std::abs(rise) < std::max(kLeastStair * size, kLeastStairGrade * ahead) || ahead < 0.1f * size) rise = 0;
      const int frame = clip.first + plant.first;
      if (rise * std::exchange(rise_before, rise) > 0 && strides[frame].climbs() && graph.is_kept(frame)) {
        seconds[rise > 0 ? kUp : kDown].push_back(static_cast<float>(plant.first - last->first) / kLibraryRate);
        rises[rise > 0 ? kUp : kDown].push_back(std::abs(rise));
      }
    }
    for (const Action& action : library.actions)
      if (action.peak >= clip.first && action.peak < clip.first + clip.count && graph.is_kept(action.peak))
        if (const auto jump = jump_in(replay, library.soles, action, clip.first)) jumps.push_back(*jump);
  }
  for (const int way : {kUp, kDown}) {
    stair_seconds[way] = percentile(seconds[way], 0.5f);
    stair_rises[way] = percentile(rises[way], 0.5f);
  }
  half_foot = std::max(percentile(feet, 0.5f), 0.04f * size);
}

}  // namespace gambol::detail
