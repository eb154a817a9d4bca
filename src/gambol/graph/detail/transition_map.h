#pragma once

#include <functional>
#include <span>
#include <vector>

#include "gambol/core/monitor.h"

namespace gambol {
struct Library;
}

namespace gambol::detail {

/// How unlike every frame of a library is to every other, in metres, on the four measures of Pay, "Tools for Splicing
/// Together Animation Clips" (SAUCE D5.5, 2019): joint positions, joint velocities, root velocity and turn rate.
/// Only a row of numbers per frame is held, never the square.
class TransitionMap {
 public:
  explicit TransitionMap(const Library& library);

  [[nodiscard]] int size() const { return static_cast<int>(leeway_.size()); }
  [[nodiscard]] int dimensions() const { return dimensions_; }
  [[nodiscard]] std::span<const float> features(int frame) const {
    return {features_.data() + static_cast<std::size_t>(frame) * dimensions_, static_cast<std::size_t>(dimensions_)};
  }
  /// Fast motion hides more: the distance between two frames' features is divided by the sum of their leeways.
  [[nodiscard]] float leeway(int frame) const { return leeway_[frame]; }
  [[nodiscard]] float distance(int a, int b) const;

  /// The frames that can be cut at, in order, with -1 between those that are no neighbours and at both ends.
  [[nodiscard]] const std::vector<int>& rows() const { return rows_; }

  struct Minimum {
    int a;
    int b;  ///< After `a`.
    float distance;
  };
  /// Reports each pair of frames nearer than `limit` and no further apart than any of the eight pairs round it, in
  /// batches, in no order, from all threads at once.
  void find_minima(float limit, const std::function<void(std::span<const Minimum>)>& report,
                   const Monitor& monitor = {}) const;

 private:
  int dimensions_ = 0;
  std::vector<float> features_;
  std::vector<float> leeway_;
  std::vector<int> rows_;
};

}  // namespace gambol::detail
