#pragma once

#include <utility>
#include <vector>

namespace gambol::detail {

/// How the shot's seconds map to frames of a schedule: in straight pieces, and at the library's rate after the last.
class Clock {
 public:
  /// Marks must come in order. One that is not after the last in both time and frame is left out.
  void mark(double time, double frame);

  [[nodiscard]] double frame_at(double time) const;
  [[nodiscard]] double time_at(double frame) const;
  /// The schedule's frame at each of `count` frames of the shot, with the changes of speed eased.
  [[nodiscard]] std::vector<float> sampled(int count, double fps) const;

 private:
  std::vector<std::pair<double, double>> marks_ = {{0, 0}};
};

}  // namespace gambol::detail
