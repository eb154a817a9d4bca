#include "gambol/shot/detail/least_squares.h"

#include <Eigen/SparseCholesky>

namespace gambol::detail {

void LeastSquares::add(const std::vector<Term>& terms, double wanted, double weight) {
  for (const Term& one : terms) {
    right_[one.unknown] += weight * one.factor * wanted;
    for (const Term& other : terms)
      entries_.push_back({one.unknown, other.unknown, weight * one.factor * other.factor});
  }
}

std::vector<double> LeastSquares::solve() const {
  constexpr double kDamping = 1e-6;
  const int count = static_cast<int>(right_.size());
  std::vector<Eigen::Triplet<double>> triplets;
  triplets.reserve(entries_.size() + count);
  for (const Entry& entry : entries_) triplets.emplace_back(entry.row, entry.column, entry.value);
  for (int unknown = 0; unknown < count; ++unknown) triplets.emplace_back(unknown, unknown, kDamping);
  Eigen::SparseMatrix<double> matrix(count, count);
  matrix.setFromTriplets(triplets.begin(), triplets.end());
  const Eigen::VectorXd solution = Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>(matrix).solve(
      Eigen::Map<const Eigen::VectorXd>(right_.data(), count));
  return {solution.begin(), solution.end()};
}

}  // namespace gambol::detail
