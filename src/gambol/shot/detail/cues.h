#pragma once

// When each agent of a crowd does what the crowd's labels ask.

#include "gambol/shot/detail/chance.h"

namespace gambol::detail {

class Cues {
 public:
  /// `bounds` are the crowd's, and `most_delay` is the largest of its points' own delays.
  Cues(const Crowd& crowd, const Eigen::AlignedBox3f& bounds, double most_delay);

  /// Seconds by which an agent is late for each label.
  [[nodiscard]] std::vector<double> lateness(const CrowdPoint& point, Chance chance) const;
  /// The labels of one who is that late, in order of time. A span that ran to the crowd's end runs to `end`.
  [[nodiscard]] std::vector<LabelRule> rules(std::span<const double> lateness, double end) const;
  /// Until when the crowd has something to do.
  [[nodiscard]] double duration() const { return duration_; }

  /// Agents whose labels differ only by a shift in time can play one motion, each from its own start.
  struct Share {
    std::vector<int> timing;       ///< The same for all who can share.
    std::vector<double> lateness;  ///< In the motion.
    double start = 0;
  };
  /// `variant` gives the random delays that a shift can't.
  [[nodiscard]] Share share(const CrowdPoint& point, Chance chance, Chance variant) const;
  /// How long a shared motion must be.
  [[nodiscard]] double shared_duration() const { return duration_ + most_delay_ + step_; }
  /// About how many timings there are.
  [[nodiscard]] int timings() const;

 private:
  /// The start or end of a label, and the label whose lateness it takes; -1 where it lies at an end of the shot.
  struct Edge {
    double time;
    int driver;
  };

  [[nodiscard]] double wave_delay(int label, const Vec3& place) const;

  const Crowd& crowd_;
  Eigen::AlignedBox3f bounds_;
  double most_delay_;
  double duration_ = 0;
  std::vector<std::array<Edge, 2>> edges_;
  int leader_ = -1;  ///< The wave that a shift keeps exact.
  double step_ = 0;  ///< The range of the shifts.
};

}  // namespace gambol::detail
