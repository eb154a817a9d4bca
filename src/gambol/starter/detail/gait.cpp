#include "gambol/starter/detail/gait.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace gambol::detail {
namespace {

/// Reads rows of a table whose columns are speeds.
class BySpeed {
 public:
  BySpeed(float speed, const std::vector<float>& columns) {
    while (column_ + 2 < columns.size() && speed > columns[column_ + 1]) ++column_;
    fraction_ = std::clamp((speed - columns[column_]) / (columns[column_ + 1] - columns[column_]), 0.0f, 1.0f);
  }
  float operator()(std::initializer_list<double> row) const {
    return static_cast<float>(std::lerp(row.begin()[column_], row.begin()[column_ + 1], fraction_));
  }

 private:
  std::size_t column_ = 0;
  float fraction_ = 0;
};

}  // namespace

Gait walking(float speed) {
  const BySpeed by(speed, {0, 0.9f, 1.35f, 1.75f});
  const float period = by({0.5, 0.6, 0.5333, 0.4667});
  return {.period = period,
          .overlap = by({0.1, 0.117, 0.083, 0.067}),
          .length = speed * period,
          .width = by({0.2, 0.15, 0.135, 0.125}),
          .toe_out = by({8, 7, 6, 5}),
          .passing_knee = by({10, 10, 11, 13}),
          .push = {.angle = by({10, 46, 56, 60}),
                   .duration = by({0.16, 0.27, 0.26, 0.25}),
                   .balance = by({0.07, 0.17, 0.21, 0.24}),
                   .knee = by({16, 30, 30, 30})},
          .swing = {.fold = by({40, 57, 63, 66}), .fold_at = by({0.42, 0.3, 0.3, 0.3}), .point = by({-6, 0, 0, 0})},
          .strike = {.angle = by({2, 15, 20, 23}),
                     .duration = by({0.13, 0.15, 0.14, 0.12}),
                     .balance = by({0.04, 0.02, 0.03, 0.05}),
                     .knee = by({14, 8, 8, 9}),
                     .loaded_knee = by({14, 16, 20, 25}),
                     .loading = by({0.14, 0.15, 0.14, 0.12})},
          .hip_turn = by({0, 4, 5.5, 7}),
          .hip_drop = by({1.5, 2.8, 3.5, 4}),
          .chest_turn = by({0, 3, 4, 5}),
          .lean = by({1, 2, 3, 5}),
          .arm = {by({-1, -3, -4, -5}), by({2, 10, 16, 22})},
          .elbow = {by({17, 21, 26, 36}), by({1, 6, 11, 17})},
          .arm_twist = {14, by({0, 2, 4, 7})},
          .arm_spread = by({7, 7.5, 8, 9})};
}

Gait running(float speed) {
  const BySpeed by(speed, {1.8f, 2.7f, 3.8f});
  const float period = by({0.3667, 0.3667, 0.3333});
  return {.period = period,
          .overlap = by({-0.067, -0.117, -0.133}),
          .length = speed * period,
          .width = by({0.13, 0.11, 0.1}),
          .toe_out = by({6, 5, 4}),
          .push = {.angle = by({40, 52, 60}),
                   .duration = by({0.17, 0.16, 0.14}),
                   .balance = by({0.15, 0.18, 0.21}),
                   .knee = by({24, 20, 20})},
          .swing = {.fold = by({75, 92, 110}),
                    .fold_at = by({0.4, 0.43, 0.45}),
                    .trail = by({3, 10, 16}),
                    .reach = by({0, 0, 2}),
                    .point = by({5, 10, 14})},
          .strike = {.angle = by({8, 8, 7}),
                     .duration = by({0.08, 0.07, 0.06}),
                     .balance = by({0.06, 0.09, 0.12}),
                     .knee = by({18, 19, 21}),
                     .loaded_knee = by({40, 43, 46}),
                     .loading = by({0.13, 0.11, 0.09})},
          .hip_turn = by({3, 4, 6}),
          .hip_drop = by({3, 3.5, 4}),
          .chest_turn = by({7, 10, 12}),
          .lean = by({5, 7, 10}),
          .arm = {by({-14, -17, -16}), by({16, 24, 34})},
          .elbow = {by({80, 92, 94}), by({8, 11, 15})},
          .arm_twist = {by({18, 19, 17}), by({6, 9, 11})},
          .arm_spread = by({12, 14, 14})};
}

}  // namespace gambol::detail
