#pragma once

#include <vector>

#include "gambol/rig/figure.h"

namespace gambol {

/// Swaps left and right, through the plane x = 0. Bones keep their own lengths.
class Mirror {
 public:
  /// `typical` is some upright motion of the figure. It shows how the two sides' axes correspond where the rest pose
  /// is not symmetric.
  Mirror(const Figure& figure, const Frames& typical);

  [[nodiscard]] Frames operator()(const Frames& frames) const;
  [[nodiscard]] int twin(int joint) const { return twins_[joint]; }

 private:
  Figure figure_;
  std::vector<int> twins_;
  std::vector<Quat> corrections_;  ///< From a joint's own frame to its twin's reflected one.
};

}  // namespace gambol
