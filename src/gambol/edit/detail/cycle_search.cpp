#include "gambol/edit/detail/cycle_search.h"

#include <algorithm>
#include <cmath>

namespace gambol::detail {
namespace {

constexpr double kSearchRate = 30;
constexpr float kLookAhead = 0.1f;      // Seconds: a difference in speed counts as the distance that it makes in these.
constexpr float kCostOfLength = 0.08f;  // Per doubling: one stride is better than two that close a little better.
constexpr float kCostOfTurning = 0.3f;  // Per radian.

class Search {
 public:
  explicit Search(const CycleFeatures& features)
      : poses_(features),
        speeds_(features),
        stride_(std::max(1, static_cast<int>(std::lround(features.fps / kSearchRate)))) {
    for (int frame = 0; frame < features.frames(); ++frame) {
      const int before = std::max(frame - stride_, 0), after = std::min(frame + stride_, features.frames() - 1);
      const auto factor = static_cast<float>(kLookAhead * features.fps / (after - before));
      for (int index = 0; index < features.width; ++index)
        speeds_.poses[frame * features.width + index] =
            factor * (features.poses[after * features.width + index] - features.poses[before * features.width + index]);
    }
    for (int frame = 0; frame < features.frames(); frame += stride_)
      range_ = std::max(range_, features.pose_distance(0, frame));
  }

  [[nodiscard]] Cycle best(int shortest, int longest) const {
    const int frames = poses_.frames();
    Cycle rough{0, shortest};
    float least = INFINITY;
    for (int first = 0; first + shortest < frames; first += stride_) {
      float strayed = 0;
      for (int last = first + stride_; last < frames && last - first <= longest; last += stride_) {
        const float apart = poses_.pose_distance(first, last);
        strayed = std::max(strayed, apart);
        if (last - first < shortest) continue;
        // Standing still closes at any length, so a cycle is judged by how far it strays in between.
        const float gap = std::hypot(apart, speeds_.pose_distance(first, last));
        const float misfit = (gap + 0.01f * range_) / (strayed + 1e-9f) + 2 * gap / (range_ + 1e-9f);
        const float turn = std::abs(poses_.headings[last] - poses_.headings[first]);
        const float cost = misfit + kCostOfTurning * turn + kCostOfLength * std::log2(static_cast<float>(last - first));
        if (cost < least) rough = {first, last};
        least = std::min(least, cost);
      }
    }
    return refined(rough, shortest, longest);
  }

 private:
  [[nodiscard]] float distance(const Cycle& cycle) const {
    return std::hypot(poses_.pose_distance(cycle.first, cycle.last), speeds_.pose_distance(cycle.first, cycle.last));
  }

  /// At the clip's own rate.
  [[nodiscard]] Cycle refined(const Cycle& rough, int shortest, int longest) const {
    Cycle best = rough;
    for (int first = std::max(rough.first - stride_ + 1, 0); first < rough.first + stride_; ++first)
      for (int last = rough.last - stride_ + 1; last < std::min(rough.last + stride_, poses_.frames()); ++last)
        if (last - first >= shortest && last - first <= longest && distance({first, last}) < distance(best))
          best = {first, last};
    return best;
  }

  const CycleFeatures& poses_;
  CycleFeatures speeds_;
  int stride_;
  float range_ = 0;
};

}  // namespace

float CycleFeatures::pose_distance(int a, int b) const {
  float sum = 0;
  for (int index = 0; index < width; ++index) {
    const float difference = poses[a * width + index] - poses[b * width + index];
    sum += difference * difference;
  }
  return std::sqrt(3 * sum / static_cast<float>(std::max(width, 1)));
}

bool closes(const CycleFeatures& features) {
  float range = 0;
  for (int frame = 1; frame < features.frames(); ++frame) range = std::max(range, features.pose_distance(0, frame));
  return features.pose_distance(0, features.frames() - 1) <= 0.005f * range + 1e-6f;
}

Cycle find_cycle(const CycleFeatures& features, int shortest, int longest) {
  return Search(features).best(shortest, longest);
}

}  // namespace gambol::detail
