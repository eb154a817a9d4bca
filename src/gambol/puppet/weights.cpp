#include "gambol/puppet/weights.h"

#include <fmt/core.h>

#include <boost/pending/disjoint_sets.hpp>

#include "gambol/puppet/detail/bounded_solver.h"

namespace gambol::puppet {
namespace {

using Sparse = Eigen::SparseMatrix<double>;
using Pieces = boost::disjoint_sets_with_storage<>;

/// L inverse(M) L, for the cotangent Laplacian and the mixed Voronoi mass. It also joins each triangle's vertices.
Sparse bilaplacian(std::span<const Vec3> vertices, std::span<const std::array<int, 3>> triangles, Pieces& pieces) {
  const auto count = std::ssize(vertices);
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(6 * triangles.size() + count);
  Eigen::VectorXd mass = Eigen::VectorXd::Zero(count), diagonal = mass;
  for (const auto& triangle : triangles) {
    if (std::ranges::min(triangle) < 0 || std::ranges::max(triangle) >= count)
      throw Error("a triangle has a vertex that the mesh lacks", fmt::format("use vertices 0 to {}", count - 1));
    std::array<Eigen::Vector3d, 3> opposite;
    for (int corner = 0; corner < 3; ++corner)
      opposite[corner] =
          vertices[triangle[(corner + 2) % 3]].cast<double>() - vertices[triangle[(corner + 1) % 3]].cast<double>();
    const double area = opposite[0].cross(opposite[1]).norm() / 2;
    if (!(area > 1e-7 * (opposite[0].squaredNorm() + opposite[1].squaredNorm()))) continue;
    std::array<double, 3> cotangents{};
    for (int corner = 0; corner < 3; ++corner)
      cotangents[corner] = -opposite[(corner + 1) % 3].dot(opposite[(corner + 2) % 3]) / (2 * area);
    const bool obtuse = std::ranges::min(cotangents) < 0;
    for (int corner = 0; corner < 3; ++corner) {
      const int a = triangle[(corner + 1) % 3], b = triangle[(corner + 2) % 3];
      const double weight = cotangents[corner] / 2;
      entries.emplace_back(a, b, weight);
      entries.emplace_back(b, a, weight);
      for (const int end : {a, b}) {
        diagonal[end] -= weight;
        if (!obtuse) mass[end] += weight * opposite[corner].squaredNorm() / 4;
      }
      if (obtuse) mass[triangle[corner]] += area / (weight < 0 ? 2 : 4);
      pieces.union_set(a, b);
    }
  }
  for (int vertex = 0; vertex < count; ++vertex) entries.emplace_back(vertex, vertex, diagonal[vertex]);
  Sparse laplacian(count, count);
  laplacian.setFromTriplets(entries.begin(), entries.end());
  Sparse scaled = laplacian;
  for (int column = 0; column < count; ++column)
    for (Sparse::InnerIterator entry(scaled, column); entry; ++entry)
      if (mass[column] > 0) entry.valueRef() /= mass[column];
  return scaled * laplacian;
}

/// For each vertex, the handle that it belongs to, or -1.
std::vector<int> find_owners(std::span<const std::vector<int>> handles, std::ptrdiff_t count) {
  std::vector<int> owners(count, -1);
  for (int handle = 0; handle < std::ssize(handles); ++handle)
    for (const int vertex : handles[handle]) {
      if (vertex < 0 || vertex >= count)
        throw Error(fmt::format("handle {} is at vertex {}, which the mesh lacks", handle, vertex),
                    fmt::format("count vertices from 0 to {}", count - 1));
      if (owners[vertex] >= 0 && owners[vertex] != handle)
        throw Error(fmt::format("handles {} and {} are both at vertex {}", owners[vertex], handle, vertex),
                    "move or remove one");
      owners[vertex] = handle;
    }
  if (std::ranges::count(owners, -1) == count) throw Error("there are no handles", "give at least one");
  return owners;
}

/// Gives each piece that has no handle to the one nearest to its first vertex. Returns how many vertices that took.
int adopt_strays(std::span<const Vec3> vertices, Pieces& pieces, std::vector<int>& owners) {
  constexpr int kHasHandle = -2;
  std::vector<int> held, adopters(owners.size(), -1);
  for (int vertex = 0; vertex < std::ssize(owners); ++vertex) {
    if (owners[vertex] < 0) continue;
    held.push_back(vertex);
    adopters[pieces.find_set(vertex)] = kHasHandle;
  }
  int strays = 0;
  for (int vertex = 0; vertex < std::ssize(owners); ++vertex) {
    int& adopter = adopters[pieces.find_set(vertex)];
    if (adopter == kHasHandle) continue;
    const auto distance = [&](int other) { return (vertices[other] - vertices[vertex]).squaredNorm(); };
    if (adopter < 0) adopter = owners[std::ranges::min(held, {}, distance)];
    owners[vertex] = adopter;
    ++strays;
  }
  return strays;
}

}  // namespace

WeightTable biharmonic_weights(std::span<const Vec3> vertices, std::span<const std::array<int, 3>> triangles,
                               std::span<const std::vector<int>> handles, const Monitor& monitor) {
  const auto count = std::ssize(vertices);
  if (triangles.empty()) throw Error("the mesh has no triangles", "give a surface, not points or lines");
  std::vector<int> owners = find_owners(handles, count);
  Pieces pieces(count);
  const Sparse energy = bilaplacian(vertices, triangles, pieces);
  if (const int strays = adopt_strays(vertices, pieces, owners); strays > 0)
    monitor.warn({}, fmt::format("{} vertices are joined to no handle, and follow the nearest", strays));

  std::vector<int> unknowns(count, -1);
  int free = 0;
  for (int vertex = 0; vertex < count; ++vertex)
    if (owners[vertex] < 0) unknowns[vertex] = free++;
  Sparse q(free, free);
  q.reserve(energy.nonZeros());
  WeightTable loads = WeightTable::Zero(free, std::ssize(handles));
  for (int vertex = 0; vertex < count; ++vertex) {
    const int column = unknowns[vertex];
    if (column < 0) continue;
    q.startVec(column);
    for (Sparse::InnerIterator entry(energy, vertex); entry; ++entry) {
      if (const int owner = owners[entry.index()]; owner >= 0)
        loads(column, owner) -= entry.value();
      else
        q.insertBack(unknowns[entry.index()], column) = entry.value();
    }
  }
  q.finalize();

  const WeightTable solved = free > 0 ? solve_bounded(q, loads, monitor) : loads;
  WeightTable weights = WeightTable::Zero(count, std::ssize(handles));
  for (int vertex = 0; vertex < count; ++vertex) {
    if (owners[vertex] >= 0)
      weights(vertex, owners[vertex]) = 1;
    else
      weights.row(vertex) = solved.row(unknowns[vertex]) / std::max(solved.row(unknowns[vertex]).sum(), 1e-12);
  }
  return weights;
}

}  // namespace gambol::puppet
