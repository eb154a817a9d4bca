#include "gambol/shot/detail/likeness.h"

#include "gambol/shot/detail/plane.h"
#include "gambol/shot/detail/splice.h"
#include "gambol/tasks/detail/parallel.h"

namespace gambol::detail {
namespace {

constexpr float kFurthestNeighbour = 3;  // Metres.
constexpr int kInStep = 2;               // Library frames apart.

float share_in_step(const Showing& a, const Showing& b) {
  const std::size_t frames = std::min(a.frames.size(), b.frames.size());
  int same = 0;
  for (std::size_t frame = 0; frame < frames; ++frame)
    same += std::abs(a.frames[frame] - b.frames[frame]) <= kInStep ? 1 : 0;
  return a.library != b.library || frames == 0 ? 0 : static_cast<float>(same) / static_cast<float>(frames);
}

}  // namespace

std::vector<int> frames_shown(const AgentTake& take) {
  const std::vector<int> played = frames_of(take.schedule);
  std::vector<int> shown(take.clock.size());
  std::ranges::transform(take.clock, shown.begin(), [&](float place) { return played[std::lround(place)]; });
  return shown;
}

Likeness measure_likeness(std::span<const Showing> agents) {
  Buckets buckets(2 * kFurthestNeighbour);
  for (int agent = 0; agent < std::ssize(agents); ++agent) buckets.add(on_ground(agents[agent].start), agent);
  std::vector<float> shares(agents.size(), -1);
  for_each_in_parallel(agents.size(), [&](std::size_t agent) {
    std::pair<float, int> nearest = {square(kFurthestNeighbour), -1};
    buckets.near(on_ground(agents[agent].start), kFurthestNeighbour, [&](int other) {
      if (other != static_cast<int>(agent))
        nearest = std::min(nearest, {(agents[other].start - agents[agent].start).squaredNorm(), other});
    });
    if (nearest.second >= 0) shares[agent] = share_in_step(agents[agent], agents[nearest.second]);
  });
  std::erase(shares, -1);
  if (shares.empty()) return {};
  return {static_cast<float>(std::accumulate(shares.begin(), shares.end(), 0.0) / static_cast<double>(shares.size())),
          std::ranges::max(shares),
          static_cast<int>(std::ranges::count_if(shares, [](float share) { return share > 0.5f; }))};
}

}  // namespace gambol::detail
