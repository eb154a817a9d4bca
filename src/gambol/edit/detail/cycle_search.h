#pragma once

#include <vector>

namespace gambol::detail {

/// What a motion looks like on each frame, wherever it is.
struct CycleFeatures {
  int width = 0;
  std::vector<float> poses;     ///< `width` numbers a frame, in metres or the like.
  std::vector<float> headings;  ///< Not wrapped.
  double fps = 30;

  [[nodiscard]] int frames() const { return static_cast<int>(headings.size()); }
  [[nodiscard]] float pose_distance(int a, int b) const;
};

/// Both ends are frames of it, and are to become one pose.
struct Cycle {
  int first = 0;
  int last = 0;
};

/// Whether the whole motion ends as it starts, as one that was made to loop does.
[[nodiscard]] bool closes(const CycleFeatures& features);

/// The best cycle of `shortest` to `longest` steps. The motion must have more frames than `shortest`.
[[nodiscard]] Cycle find_cycle(const CycleFeatures& features, int shortest, int longest);

}  // namespace gambol::detail
