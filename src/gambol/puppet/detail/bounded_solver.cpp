// A dual active-set method. Q = LL' is factored once for all columns. A bound on unknown i acts through
// y = inverse(L) e_i, which is zero off the path from i to the root of the elimination tree, and only the few bounds
// that hold a solution up are ever found.

#include "gambol/puppet/detail/bounded_solver.h"

#include <Eigen/SparseCholesky>

namespace gambol::puppet {
namespace {

using Sparse = Eigen::SparseMatrix<double>;
using Column = Eigen::Map<const Eigen::VectorXd>;

constexpr double kTolerance = 1e-5;  // How far a weight may pass a bound before it is clamped.
constexpr int kMostRounds = 200;
constexpr int kLanes = 4;  // Right-hand sides that share one pass over L.
using Lanes = Eigen::Array<double, kLanes, 1>;

/// inverse(L) e_i, from the root of the elimination tree down to i.
struct Response {
  std::vector<int> path;
  std::vector<double> values;
};

/// Two paths share their start, so no indices are compared in the sum.
double dot(const Response& a, const Response& b) {
  const auto steps = std::views::iota(0, static_cast<int>(std::min(a.path.size(), b.path.size())));
  const auto shared =
      std::ranges::partition_point(steps, [&](int step) { return a.path[step] == b.path[step]; }) - steps.begin();
  return Column(a.values.data(), shared).dot(Column(b.values.data(), shared));
}

/// Unknowns are numbered in the order of elimination throughout.
class Factor {
 public:
  explicit Factor(const Sparse& q) : cholesky_(q), responses_(q.rows()), scratch_(q.rows(), Lanes::Zero()) {
    if (cholesky_.info() != Eigen::Success)
      throw Error("the mesh's triangles are too thin to find weights on", "remove those with next to no area");
    const Sparse& lower = cholesky_.matrixL().nestedExpression();
    starts_ = lower.outerIndexPtr();
    rows_ = lower.innerIndexPtr();
    values_ = lower.valuePtr();
  }

  [[nodiscard]] int size() const { return static_cast<int>(responses_.size()); }
  [[nodiscard]] const auto& order() const { return cholesky_.permutationP(); }
  [[nodiscard]] const Response& response(int unknown) const { return responses_[unknown]; }

  void forward(std::span<Lanes> x) const {
    for (int column = 0; column < size(); ++column) eliminate(x, column);
  }

  void backward(std::span<Lanes> x) const {
    for (int column = size() - 1; column >= 0; --column) {
      Lanes sum = x[column], other = Lanes::Zero();  // Two sums, so that additions overlap.
      int entry = starts_[column] + 1;
      for (; entry + 1 < starts_[column + 1]; entry += 2) {
        sum -= values_[entry] * x[rows_[entry]];
        other -= values_[entry + 1] * x[rows_[entry + 1]];
      }
      if (entry < starts_[column + 1]) sum -= values_[entry] * x[rows_[entry]];
      x[column] = (sum + other) / values_[starts_[column]];
    }
  }

  /// Neighbours in the order of elimination share most of their paths, so they are found together.
  void find_responses(std::vector<int> unknowns) {
    std::erase_if(unknowns, [&](int unknown) { return !responses_[unknown].path.empty(); });
    std::ranges::sort(unknowns);
    unknowns.erase(std::unique(unknowns.begin(), unknowns.end()), unknowns.end());
    for (std::size_t first = 0; first < unknowns.size(); first += kLanes)
      find_together(std::span(unknowns).subspan(first, std::min<std::size_t>(kLanes, unknowns.size() - first)));
  }

 private:
  [[nodiscard]] int parent(int column) const {
    return starts_[column] + 1 < starts_[column + 1] ? rows_[starts_[column] + 1] : -1;
  }

  void eliminate(std::span<Lanes> x, int column) const {
    const Lanes solved = x[column] /= values_[starts_[column]];
    const int* rows = rows_;
    const double* values = values_;
    for (int entry = starts_[column] + 1, end = starts_[column + 1]; entry < end; ++entry)
      x[rows[entry]] -= values[entry] * solved;
  }

  void find_together(std::span<const int> unknowns) {
    std::vector<int> columns;
    for (int lane = 0; lane < std::ssize(unknowns); ++lane) {
      std::vector<int>& path = responses_[unknowns[lane]].path;
      for (int column = unknowns[lane]; column >= 0; column = parent(column)) path.push_back(column);
      std::vector<int> merged;
      std::ranges::set_union(columns, path, std::back_inserter(merged));
      columns = std::move(merged);
      std::ranges::reverse(path);
      scratch_[unknowns[lane]][lane] = 1;
    }
    for (const int column : columns) eliminate(scratch_, column);
    for (int lane = 0; lane < std::ssize(unknowns); ++lane) {
      Response& response = responses_[unknowns[lane]];
      response.values.reserve(response.path.size());
      for (const int column : response.path) response.values.push_back(scratch_[column][lane]);
    }
    for (const int column : columns) scratch_[column].setZero();
  }

  Eigen::SimplicialLLT<Sparse> cholesky_;
  const int* starts_ = nullptr;
  const int* rows_ = nullptr;
  const double* values_ = nullptr;
  std::vector<Response> responses_;
  std::vector<Lanes> scratch_;
};

struct Bound {
  int unknown = 0;
  double sign = 1;    ///< 1 holds the weight up to 0, and -1 down to 1.
  double excess = 0;  ///< By how much the solution with no bounds passes it.
  double force = 0;
};

/// The bounds that press on one column, with the Cholesky factor of their responses' inner products.
/// Bounds enter and leave as in Goldfarb and Idnani's method (1983).
class ActiveSet {
 public:
  [[nodiscard]] const std::vector<Bound>& bounds() const { return bounds_; }

  /// Whether the bound was still passed, and so changed the forces.
  bool press(Bound bound, const Factor& factor) {
    const Response& response = factor.response(bound.unknown);
    std::vector<double> coupling(bounds_.size());
    double excess = bound.excess;
    for (std::size_t other = 0; other < bounds_.size(); ++other) {
      coupling[other] = bound.sign * bounds_[other].sign * dot(response, factor.response(bounds_[other].unknown));
      excess -= coupling[other] * bounds_[other].force;
    }
    if (excess < kTolerance / 2) return false;
    const double own = dot(response, response);
    while (true) {
      std::vector<double> row = forward(coupling);
      const double give = std::max(own - Column(row.data(), std::ssize(row)).squaredNorm(), own * 1e-15);
      const std::vector<double> relief = backward(row);
      double step = excess / give;
      int leaving = -1;
      for (int other = 0; other < std::ssize(bounds_); ++other) {
        if (relief[other] <= 0 || bounds_[other].force >= step * relief[other]) continue;
        step = bounds_[other].force / relief[other];
        leaving = other;
      }
      for (std::size_t other = 0; other < bounds_.size(); ++other) bounds_[other].force -= step * relief[other];
      bound.force += step;
      excess -= step * give;
      if (leaving < 0) {
        row.push_back(std::sqrt(give));
        rows_.push_back(std::move(row));
        bounds_.push_back(bound);
        return true;
      }
      remove(leaving);
      coupling.erase(coupling.begin() + leaving);
    }
  }

 private:
  [[nodiscard]] std::vector<double> forward(std::vector<double> x) const {
    for (int row = 0; row < std::ssize(x); ++row)
      x[row] = (x[row] - Column(rows_[row].data(), row).dot(Column(x.data(), row))) / rows_[row][row];
    return x;
  }

  [[nodiscard]] std::vector<double> backward(std::vector<double> x) const {
    for (int row = static_cast<int>(x.size()) - 1; row >= 0; --row) {
      x[row] /= rows_[row][row];
      Eigen::Map<Eigen::VectorXd>(x.data(), row) -= x[row] * Column(rows_[row].data(), row);
    }
    return x;
  }

  /// Rotations make the factor triangular again.
  void remove(int bound) {
    bounds_.erase(bounds_.begin() + bound);
    rows_.erase(rows_.begin() + bound);
    for (std::size_t column = bound; column < rows_.size(); ++column) {
      const double a = rows_[column][column], b = rows_[column][column + 1], length = std::sqrt(a * a + b * b);
      const double cosine = a / length, sine = b / length;
      for (std::size_t row = column; row < rows_.size(); ++row) {
        const double left = rows_[row][column], right = rows_[row][column + 1];
        rows_[row][column] = cosine * left + sine * right;
        rows_[row][column + 1] = cosine * right - sine * left;
      }
      rows_[column].pop_back();
    }
  }

  std::vector<Bound> bounds_;
  std::vector<std::vector<double>> rows_;
};

/// Up to `kLanes` columns, solved side by side.
class Batch {
 public:
  Batch(Factor& factor, const Sparse& neighbours, std::vector<Lanes> loads)
      : factor_(&factor), neighbours_(&neighbours), half_solved_(std::move(loads)) {
    factor.forward(half_solved_);
    unbounded_ = half_solved_;
    factor.backward(unbounded_);
    solution_ = unbounded_;
  }

  [[nodiscard]] const std::vector<Lanes>& solution() const { return solution_; }

  /// False once no bound is passed.
  bool improve() {
    std::array<std::vector<Bound>, kLanes> passed;
    std::vector<int> unknowns;
    for (int lane = 0; lane < kLanes; ++lane) {
      passed[lane] = peaks(lane);
      for (const Bound& bound : passed[lane]) unknowns.push_back(bound.unknown);
    }
    factor_->find_responses(std::move(unknowns));
    bool changed = false;
    for (int lane = 0; lane < kLanes; ++lane)
      for (const Bound& bound : passed[lane]) changed |= active_[lane].press(bound, *factor_);
    if (!changed) return false;

    solution_ = half_solved_;
    for (int lane = 0; lane < kLanes; ++lane)
      for (const Bound& bound : active_[lane].bounds()) {
        const auto& [path, values] = factor_->response(bound.unknown);
        const double force = bound.sign * bound.force;
        for (std::size_t step = 0; step < path.size(); ++step) solution_[path[step]][lane] += force * values[step];
      }
    factor_->backward(solution_);
    return true;
  }

 private:
  [[nodiscard]] double excess(int unknown, int lane) const { return std::abs(solution_[unknown][lane] - 0.5) - 0.5; }

  /// The bounds that are passed by more than at any neighbour, worst first.
  [[nodiscard]] std::vector<Bound> peaks(int lane) const {
    std::vector<Bound> found;
    for (int unknown = 0; unknown < factor_->size(); ++unknown) {
      const double here = excess(unknown, lane);
      bool peak = here > kTolerance;
      if (!peak) continue;
      for (Sparse::InnerIterator other(*neighbours_, unknown); other && peak; ++other)
        peak = excess(other.index(), lane) <= here;
      if (!peak) continue;
      const double free = unbounded_[unknown][lane];
      found.push_back(solution_[unknown][lane] < 0 ? Bound{unknown, 1, -free} : Bound{unknown, -1, free - 1});
    }
    std::ranges::sort(found, {}, [&](const Bound& bound) { return -excess(bound.unknown, lane); });
    return found;
  }

  Factor* factor_;
  const Sparse* neighbours_;
  std::vector<Lanes> half_solved_;
  std::vector<Lanes> unbounded_;
  std::vector<Lanes> solution_;
  std::array<ActiveSet, kLanes> active_;
};

}  // namespace

WeightTable solve_bounded(const Sparse& q, const WeightTable& loads, const Monitor& monitor) {
  Factor factor(q);
  Sparse neighbours;
  neighbours = q.twistedBy(factor.order());
  const auto& place = factor.order().indices();
  WeightTable weights(loads.rows(), loads.cols());
  for (Eigen::Index first = 0; first < loads.cols(); first += kLanes) {
    const Eigen::Index lanes = std::min<Eigen::Index>(kLanes, loads.cols() - first);
    std::vector<Lanes> ordered(factor.size(), Lanes::Zero());
    for (int row = 0; row < factor.size(); ++row)
      for (int lane = 0; lane < lanes; ++lane) ordered[place[row]][lane] = loads(row, first + lane);
    Batch batch(factor, neighbours, std::move(ordered));
    for (int round = 0; round < kMostRounds && batch.improve(); ++round)
      monitor.progress("weights", static_cast<double>(first) / static_cast<double>(loads.cols()));
    for (int row = 0; row < factor.size(); ++row)
      for (int lane = 0; lane < lanes; ++lane)
        weights(row, first + lane) = std::clamp(batch.solution()[place[row]][lane], 0.0, 1.0);
  }
  return weights;
}

}  // namespace gambol::puppet
