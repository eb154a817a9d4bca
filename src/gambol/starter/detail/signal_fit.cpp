#include "gambol/starter/detail/signal_fit.h"

namespace gambol::detail {

void SignalFit::wish(int first, std::initializer_list<double> stencil, double value, double weight) {
  const double* terms = stencil.begin();
  for (std::size_t row = 0; row < stencil.size(); ++row) {
    sums_[first + row] += weight * terms[row] * value;
    for (std::size_t other = row; other < stencil.size(); ++other)
      rows_[first + row][other - row] += weight * terms[row] * terms[other];
  }
}

std::vector<double> SignalFit::solve() const {
  auto rows = rows_;
  std::vector<double> signal = sums_;
  const int count = static_cast<int>(rows.size());
  for (int row = 0; row < count; ++row)
    for (int below = 1; below < kBand && row + below < count; ++below) {
      const double factor = rows[row][below] / rows[row][0];
      for (int column = below; column < kBand; ++column)
        rows[row + below][column - below] -= factor * rows[row][column];
      signal[row + below] -= factor * signal[row];
    }
  for (int row = count - 1; row >= 0; --row) {
    for (int column = 1; column < kBand && row + column < count; ++column)
      signal[row] -= rows[row][column] * signal[row + column];
    signal[row] /= rows[row][0];
  }
  return signal;
}

}  // namespace gambol::detail
