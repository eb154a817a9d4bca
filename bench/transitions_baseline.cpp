
#include <algorithm>
#include <array>

#include "bench/transitions.h"

namespace gambol::bench {

namespace {

float squared_distance(std::span<const float> a, std::span<const float> b) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t at = 0; at < a.size(); ++at) sum += (a[at] - b[at]) * (a[at] - b[at]);
  return sum;
}

}  // namespace

// The plain loop, given its due: vectorised for this machine, half the square, three rows in memory and no roots.
std::size_t count_minima_by_pairs(const detail::TransitionMap& map, float limit) {
  constexpr float kFar = 1e6f;
  const std::vector<int>& frames = map.rows();
  const int count = static_cast<int>(frames.size());
  std::array<std::vector<float>, 3> rows;
  rows.fill(std::vector<float>(count, kFar));
  std::size_t minima = 0;
  for (int row = 1; row < count; ++row) {
    std::rotate(rows.begin(), rows.begin() + 1, rows.end());
    const int a = frames[row];
    for (int column = row - 1; column < count; ++column) {
      const int b = frames[column];
      rows[2][column] = kFar;
      if (a < 0 || b < 0) continue;

      const float leeway = map.leeway(a) + map.leeway(b);
      rows[2][column] = squared_distance(map.features(a), map.features(b)) / (leeway * leeway);
    }
    for (int column = row; column < count - 1; ++column) {
      const float here = rows[1][column];
      const auto none_lower = [&](const std::vector<float>& near) {
        return here <= near[column - 1] && here <= near[column] && here <= near[column + 1];
      };
      if (here <= limit * limit && none_lower(rows[1]) && none_lower(rows[0]) && none_lower(rows[2])) ++minima;
    }
  }
  return minima;
}

}  // namespace gambol::bench
