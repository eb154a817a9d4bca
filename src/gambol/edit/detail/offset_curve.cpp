#include "gambol/edit/detail/offset_curve.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>

namespace gambol::detail {
namespace {

/// A symmetric system with two bands beside its diagonal, built up from squared terms.
class BandedSystem {
 public:
  explicit BandedSystem(std::size_t size) : rows_(size), right_(size) {}

  /// Adds weight * (factors . x[first...] - wanted)^2.
  void add(std::size_t first, std::initializer_list<double> factors, double wanted, double weight) {
    const double* factor = factors.begin();
    for (std::size_t row = 0; row < factors.size(); ++row) {
      right_[first + row] += weight * factor[row] * wanted;
      for (std::size_t column = row; column < factors.size(); ++column)
        rows_[first + row][column - row] += weight * factor[row] * factor[column];
    }
  }

  std::vector<double> solve() && {
    const std::size_t size = rows_.size();
    for (std::size_t row = 0; row < size; ++row)
      for (std::size_t below = 1; below < 3 && row + below < size; ++below) {
        const double ratio = rows_[row][below] / rows_[row][0];
        for (std::size_t band = below; band < 3; ++band) rows_[row + below][band - below] -= ratio * rows_[row][band];
        right_[row + below] -= ratio * right_[row];
      }
    for (std::size_t row = size; row-- > 0;) {
      for (std::size_t band = 1; band < 3 && row + band < size; ++band)
        right_[row] -= rows_[row][band] * right_[row + band];
      right_[row] /= rows_[row][0];
    }
    return std::move(right_);
  }

 private:
  std::vector<std::array<double, 3>> rows_;
  std::vector<double> right_;
};

}  // namespace

// A stiff curve on springs first crosses zero at about 3.3 times the fourth root of its stiffness.
OffsetCurve::OffsetCurve(int frames, double fade) : demands_(frames), stiffness_(std::pow(fade / 3.3, 4)) {}

void OffsetCurve::keep_above(int frame, double least) {
  demands_[frame].least = std::max(least, demands_[frame].least.value_or(least));
}

std::vector<double> OffsetCurve::solve_resting_on(const std::vector<bool>& resting) const {
  const double firm = 1e6 * (1 + stiffness_);
  BandedSystem system(demands_.size());
  for (std::size_t frame = 0; frame < demands_.size(); ++frame) {
    const Demand& demand = demands_[frame];
    system.add(frame, {1}, 0, 1);
    if (frame >= 2) system.add(frame - 2, {1, -2, 1}, 0, stiffness_);
    if (demand.value) system.add(frame, {1}, *demand.value, firm);
    if (demand.change && frame >= 1) system.add(frame - 1, {-1, 1}, *demand.change, firm);
    if (resting[frame]) system.add(frame, {1}, *demand.least, firm);
  }
  return std::move(system).solve();
}

std::vector<float> OffsetCurve::solve() const {
  constexpr int kMostRounds = 20;
  std::vector<bool> resting(demands_.size());
  std::vector<double> curve;
  // A bound is a firm spring, so the curve lies a hair under those that hold it up and above those that it can leave.
  for (int round = 0; round < kMostRounds; ++round) {
    curve = solve_resting_on(resting);
    bool settled = true;
    for (std::size_t frame = 0; frame < curve.size(); ++frame) {
      const Demand& demand = demands_[frame];
      const bool rests = demand.least && !demand.value && curve[frame] < *demand.least;
      settled = settled && rests == resting[frame];
      resting[frame] = rests;
    }
    if (settled) break;
  }
  std::vector<float> result(curve.size());
  for (std::size_t frame = 0; frame < curve.size(); ++frame)
    result[frame] = static_cast<float>(resting[frame] ? *demands_[frame].least : curve[frame]);
  return result;
}

}  // namespace gambol::detail
