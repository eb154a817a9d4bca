#pragma once

#include <span>
#include <vector>

namespace gambol {

/// Which moment of a clip's earlier revision each moment of its later one shows. It is straight between its knots,
/// and runs at the same speed on both sides beyond them. With no knots it changes nothing.
class TimeMap {
 public:
  struct Knot {
    double before = 0;
    double after = 0;
  };

  TimeMap() = default;
  /// `after` must rise and `before` must not fall. Two knots with the same `before` are a held pose.
  explicit TimeMap(std::vector<Knot> knots);

  [[nodiscard]] std::span<const Knot> knots() const { return knots_; }
  [[nodiscard]] bool empty() const { return knots_.empty(); }
  [[nodiscard]] double to_before(double after) const;
  /// A held pose maps to the end of its hold.
  [[nodiscard]] double to_after(double before) const;
  /// The fewest of its knots that keep `to_before` within `seconds`.
  [[nodiscard]] TimeMap simplified(double seconds) const;

 private:
  std::vector<Knot> knots_;
};

}  // namespace gambol
