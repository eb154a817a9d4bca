#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace gambol::puppet::kernel {

/// A positive definite matrix that is filled, factored in place and solved with, and never grows.
class SmallSystem {
 public:
  explicit SmallSystem(int size) : size_(size), values_(static_cast<std::size_t>(size) * size) {}

  /// Only the lower triangle is read.
  double& operator()(int row, int column) { return values_[row * size_ + column]; }
  double operator()(int row, int column) const { return values_[row * size_ + column]; }

  /// Cholesky's, with the diagonal kept as its reciprocal.
  void factor() {
    SmallSystem& a = *this;
    for (int row = 0; row < size_; ++row)
      for (int column = 0; column <= row; ++column) {
        double sum = a(row, column);
        for (int k = 0; k < column; ++k) sum -= a(row, k) * a(column, k);
        a(row, column) = column < row ? sum * a(column, column) : 1 / std::sqrt(std::max(sum, 1e-18));
      }
  }

  template <class Value>
  void solve(std::vector<Value>& x) const {
    const SmallSystem& a = *this;
    for (int row = 0; row < size_; ++row) {
      Value sum = x[row];
      for (int k = 0; k < row; ++k) sum -= x[k] * a(row, k);
      x[row] = sum * a(row, row);
    }
    for (int row = size_ - 1; row >= 0; --row) {
      const Value solved = x[row] = x[row] * a(row, row);
      for (int k = 0; k < row; ++k) x[k] -= solved * a(row, k);
    }
  }

 private:
  int size_;
  std::vector<double> values_;
};

}  // namespace gambol::puppet::kernel
