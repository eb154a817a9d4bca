#include "gambol/shot/detail/tempo.h"

#include "gambol/edit/detail/signal.h"
#include "gambol/shot/detail/profile.h"

namespace gambol::detail {
namespace {

constexpr double kQuickestStair = 0.4;  // Seconds.
constexpr double kMostTempo = 2;
constexpr double kBrisk = 1.1;  // Of the usual speed.

/// The share of their time that stairs can be taken in less.
double most_saved(const Climbing& climbing) {
  return 1 - 1 / std::clamp(std::ranges::max(climbing.stair_seconds) / kQuickestStair, 1.0, kMostTempo);
}

}  // namespace

Clock clock_for_stairs(const Route& route, const Tables& tables) {
  Clock clock;
  if (route.profile == nullptr || route.profile->flights.empty()) return clock;
  const auto speed = static_cast<float>(kBrisk * tables.repertoire.usual_speed);
  double saved = 0;
  for (const Goal* before = nullptr; const Goal& goal : route.goals) {
    if (!goal.at || !goal.time) continue;
    if (before != nullptr) {
      const Profile& profile = *route.profile;
      const double needed = route.effort(before->along, goal.along, speed) / speed;
      const double given = *goal.time - *before->time - route.standing_time(*before->time, *goal.time);
      const double stairs = profile.at(goal.along).stair_seconds - profile.at(before->along).stair_seconds;
      saved += std::clamp(needed - given, 0.0, 0.85 * stairs * most_saved(tables.climbing));
    }
    clock.mark(*goal.time, (*goal.time + saved) * kLibraryRate);
    before = &goal;
  }
  return clock;
}

Clock clock_through(std::vector<std::pair<double, double>> marks, const Route& route, const Tables& tables,
                    const Clock& planned, std::span<const int> frames) {
  const bool stairs = route.profile != nullptr && !route.profile->flights.empty();
  if (stairs) {
    for (const LabelSpan& span : route.spans)
      for (const double time : {span.from, span.to})
        if (std::ranges::none_of(marks, [&](const auto& mark) { return std::abs(mark.first - time) < 0.5; }))
          marks.emplace_back(time, planned.frame_at(time));
    std::ranges::sort(marks);
  }
  Clock clock;
  double time = 0, frame = 0;
  for (const auto& [end_time, end_frame] : marks) {
    const int first = static_cast<int>(std::ceil(frame)),
              last = std::min<int>(std::floor(end_frame), std::ssize(frames));
    const std::vector<Run> climbs = runs_of(stairs ? last - first : 0, [&](int layer) {
      return tables.climbing.strides[frames[first + layer]].uneven() && !tables.nodes[frames[first + layer]].in_action;
    });
    double climbing = 0;
    for (const Run& run : climbs) climbing += run.size();
    const double extra = end_frame - frame - (end_time - time) * kLibraryRate;
    if (extra > 1 && climbing > 0) {
      const double saved = std::min(extra / climbing, most_saved(tables.climbing));
      const double seconds_a_frame = (end_time - time) / (end_frame - frame - saved * climbing);
      double climbed = 0;
      for (const Run& run : climbs)
        for (const int layer : {run.first, run.last}) {
          climbed += layer - run.first;
          if (first + layer < last)
            clock.mark(time + (first + layer - frame - saved * climbed) * seconds_a_frame, first + layer);
        }
    }
    clock.mark(end_time, end_frame);
    time = end_time;
    frame = end_frame;
  }
  return clock;
}

}  // namespace gambol::detail
