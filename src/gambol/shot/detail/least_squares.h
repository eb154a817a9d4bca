#pragma once

#include <vector>

namespace gambol::detail {

/// A sparse, weighted linear least-squares problem, put together one equation at a time.
class LeastSquares {
 public:
  struct Term {
    int unknown;
    double factor;
  };

  explicit LeastSquares(std::size_t unknowns) : right_(unknowns) {}

  /// Asks that the terms add up to `wanted`.
  void add(const std::vector<Term>& terms, double wanted, double weight);
  /// What no equation decides is 0.
  [[nodiscard]] std::vector<double> solve() const;

 private:
  struct Entry {
    int row, column;
    double value;
  };
  std::vector<Entry> entries_;
  std::vector<double> right_;
};

}  // namespace gambol::detail
