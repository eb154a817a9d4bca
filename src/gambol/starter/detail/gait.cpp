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
          .push = {.angle = by({10, 44, 54, 56}),
                   .duration = by({0.16, 0.27, 0.25, 0.23}),
                   .balance = by({0.07, 0.16, 0.19, 0.21}),
                   .knee = by({16, 32, 34, 34}),
                   .tiptoe = by({0, 12, 26, 30})},
          .swing = {.fold = by({40, 57, 63, 66}),
                    .fold_at = by({0.42, 0.37, 0.35, 0.34}),
                    .reach = by({0, 1.5, 2, 2}),
                    .point = by({-6, 0, 0, 0})},
          .strike = {.angle = by({2, 15, 20, 23}),
                     .duration = by({0.13, 0.16, 0.15, 0.13}),
                     .balance = by({0.04, 0.01, 0.015, 0.02}),
                     .knee = by({12, 9, 10, 11}),
                     .loaded_knee = by({14, 16, 20, 25}),
                     .loading = by({0.14, 0.15, 0.14, 0.12})},
          .hip_turn = by({0, 4, 5.5, 7}),
          .hip_drop = by({1.5, 2.8, 3.5, 4}),
          .chest_turn = by({0, 2, 2.5, 3}),
          .lean = by({1, 2, 3, 5}),
          .arm = {by({-1, -3, -4, -5}), by({2, 10, 16, 22})},
          .elbow = {by({17, 21, 26, 36}), by({1, 6, 11, 17})},
          .arm_twist = {by({12, 10, 9, 8}), by({0, 2, 3, 5})},
          .arm_spread = by({8, 8.5, 9, 10})};
}

Gait hurrying(float speed) {
  Gait gait = walking(speed);
  gait.period = 0.4333f;
  gait.overlap = 0.033f;
  gait.length = speed * gait.period;
  gait.strike.angle = 11;
  gait.strike.knee = 17;
  gait.strike.loaded_knee = 33;
  gait.arm = {-8, 20};
  gait.elbow = {52, 14};
  gait.lean = 6;
  return gait;
}

Gait running(float speed) {
  const BySpeed by(speed, {1.8f, 2.7f, 3.8f});
  const float period = by({0.4, 0.3667, 0.3333});
  return {.period = period,
          .overlap = by({-0.067, -0.133, -0.133}),
          .length = speed * period,
          .width = by({0.13, 0.11, 0.1}),
          .toe_out = by({6, 5, 4}),
          .push = {.angle = by({40, 52, 60}),
                   .duration = by({0.17, 0.16, 0.14}),
                   .balance = by({0.14, 0.17, 0.2}),
                   .knee = by({24, 20, 20})},
          .swing = {.fold = by({78, 97, 112}),
                    .fold_at = by({0.45, 0.49, 0.51}),
                    .trail = by({7, 17, 23}),
                    .reach = by({1, 3, 5}),
                    .point = by({5, 8, 10}),
                    .clearance = by({0.035, 0.055, 0.063})},
          .strike = {.angle = by({8, 7, 6}),
                     .duration = by({0.08, 0.07, 0.06}),
                     .balance = by({0.06, 0.085, 0.11}),
                     .knee = by({19, 21, 23}),
                     .loaded_knee = by({41, 44, 46}),
                     .loading = by({0.13, 0.11, 0.09})},
          .hip_turn = by({3, 4, 6}),
          .hip_drop = by({3, 3.5, 4}),
          .chest_turn = by({6, 8, 9}),
          .lean = by({5, 7, 10}),
          .arm = {by({-14, -17, -16}), by({16, 24, 34})},
          .elbow = {by({84, 98, 100}), by({7, 9, 12})},
          .arm_twist = {by({13, 13, 11}), by({5, 7, 8})},
          .arm_spread = by({14, 15, 15})};
}

}  // namespace gambol::detail
