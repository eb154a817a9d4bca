#include "gambol/correct/detail/smoother.h"

#include <Eigen/SparseCholesky>

#include "gambol/core/error.h"
#include "gambol/correct/detail/geometry.h"
#include "gambol/edit/detail/signal.h"

namespace gambol::detail {
namespace {

/// The share of the unsmoothed shape that is kept, so that a thin limb does not shrink into rounding noise.
constexpr float kKept = 0.002f;

const Eigen::Matrix<float, 4, 3> kAxes = Eigen::Matrix<float, 4, 3>::Identity();

/// By arithmetic, since a load of four floats that were stored one by one stalls the processor.
Vec4 widened(const Vec3& point) {
  return kAxes.col(0) * point.x() + kAxes.col(1) * point.y() + kAxes.col(2) * point.z();
}

}  // namespace

Smoother::Smoother(const WeldedMesh& mesh, std::span<const int> domain, std::span<const Vec3> rest, float distance)
    : slots_(domain.size()), rows_(domain.size()), given_(domain.size()), values_(domain.size()) {
  const int size = static_cast<int>(domain.size());
  std::vector<float> lengths;
  for (const int point : domain)
    for (const int next : mesh.neighbours(point)) lengths.push_back((rest[next] - rest[point]).norm());
  const double usual = std::max(percentile(lengths, 0.5f), 1e-15f);
  // In usual edges, squared. The floor keeps degenerate faces harmless.
  const auto squared_length = [&](int a, int b) {
    return std::max((rest[a] - rest[b]).squaredNorm() / square(usual), 0.01);
  };
  std::vector<double> masses(size, 1), reaches(size);
  std::vector<int> origins(size);
  for (const std::vector<int>& piece : mesh.pieces_of(domain)) {
    const double reach = std::min(distance, radius_of(piece, rest)) / usual;  // A button is smoothed by its own size.
    for (const int point : piece) {
      const int place = place_in(domain, point);
      double sum = 0;
      for (const int next : mesh.neighbours(point)) sum += squared_length(point, next);
      if (sum > 0) masses[place] = sum / static_cast<double>(mesh.neighbours(point).size());
      reaches[place] = reach;
      origins[place] = piece[piece.size() / 2];
    }
  }

  std::vector<Eigen::Triplet<double>> terms;
  for (int a = 0; a < size; ++a) {
    terms.emplace_back(a, a, masses[a]);
    for (const int next : mesh.neighbours(domain[a])) {
      const int b = place_in(domain, next);
      if (b < 0) continue;
      const auto edges = static_cast<double>(mesh.neighbours(domain[a]).size() + mesh.neighbours(next).size());
      const double stiffness =
          square(reaches[a]) * 4 * (masses[a] + masses[b]) / (edges * squared_length(domain[a], next));
      terms.emplace_back(a, a, stiffness);
      terms.emplace_back(a, b, -stiffness);
    }
  }
  Eigen::SparseMatrix<double> system(size, size);
  system.setFromTriplets(terms.begin(), terms.end());
  const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factors(system);
  if (factors.info() != Eigen::Success)
    throw Error("a sculpted part of the mesh cannot be smoothed", "remove vertices that lie far outside the mesh");

  const Eigen::SparseMatrix<double>& lower = factors.matrixL().nestedExpression();
  const Eigen::VectorXd pivots = factors.vectorD();
  for (int place = 0; place < size; ++place) {
    const int slot = slots_[place] = factors.permutationP().indices()[place];
    rows_[slot] = {domain[place], origins[place], lower.outerIndexPtr()[slot + 1], static_cast<float>(masses[place]),
                   static_cast<float>(1 / pivots[slot])};
  }
  entries_.resize(lower.nonZeros());
  for (std::size_t entry = 0; entry < entries_.size(); ++entry)
    entries_[entry] = {lower.innerIndexPtr()[entry], static_cast<float>(lower.valuePtr()[entry])};
}

std::span<const Vec4> Smoother::operator()(std::span<const Vec3> shape) {
  const int size = static_cast<int>(rows_.size());
  Vec4* const values = values_.data();
  const Entry* entry = entries_.data();
  Vec4* const given = given_.data();
  const Row* const rows = rows_.data();
  const Entry* const entries = entry;
  for (int slot = 0; slot < size; ++slot) {
    given[slot] = widened(shape[rows[slot].point] - shape[rows[slot].origin]);
    values[slot] = rows[slot].mass * given[slot];
  }
  for (int slot = 0; slot < size; ++slot) {
    const Vec4 value = values[slot];
    const Entry* const end = entries + rows[slot].end;
    for (; end - entry >= 2; entry += 2) {
      values[entry[0].row] -= entry[0].value * value;
      values[entry[1].row] -= entry[1].value * value;
    }
    for (; entry != end; ++entry) values[entry->row] -= entry->value * value;
  }
  for (int slot = size - 1; slot >= 0; --slot) {
    const Entry* const first = entries + (slot > 0 ? rows[slot - 1].end : 0);
    Vec4 even = values[slot] * rows[slot].per_pivot, odd = Vec4::Zero();  // Two sums, so that neither waits.
    for (; entry - first >= 2; entry -= 2) {
      even -= entry[-1].value * values[entry[-1].row];
      odd -= entry[-2].value * values[entry[-2].row];
    }
    if (entry != first) {
      --entry;
      even -= entry->value * values[entry->row];
    }
    values[slot] = even + odd;
  }
  for (int slot = 0; slot < size; ++slot) values[slot] += kKept * given[slot];
  return values_;
}

}  // namespace gambol::detail
