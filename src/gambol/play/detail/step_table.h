#pragma once

#include <vector>

#include "gambol/play/animation.h"

namespace gambol::mixing {

/// Maps an animation's time to a count of steps and back, over any number of loops.
/// The count is even when the left foot lands and odd when the right does.
class StepTable {
 public:
  /// An animation without footfalls takes two steps from start to end.
  explicit StepTable(const Animation& animation);

  [[nodiscard]] bool has_footfalls() const { return has_footfalls_; }
  [[nodiscard]] double steps_at(double head) const;
  [[nodiscard]] double head_at(double steps) const;
  /// How long the step lasts that starts at this whole count.
  [[nodiscard]] double length_of(double step) const { return head_at(step + 1) - head_at(step); }

 private:
  std::vector<double> falls_;  ///< An even number, feet alternating, and then the first again a loop later.
  double first_step_ = 0;
  bool has_footfalls_ = false;
};

}  // namespace gambol::mixing
