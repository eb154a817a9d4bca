// Depth spreads from the handles as a harmonic function. That has no peaks or steps of its own, so where a limb lies
// over the body they don't show through each other.

#include "gambol/puppet/detail/depth_order.h"

#include "gambol/puppet/detail/bounded_solver.h"

namespace gambol::puppet {
namespace {

/// From 0 to 1, for handles and then bones. Of handles at one depth, those further out are in front.
std::vector<double> levels(const Handles& handles) {
  Vec2 middle = Vec2::Zero();
  std::set<float> depths;
  const auto count = static_cast<double>(handles.points.size());
  for (const Handle& handle : handles.points) {
    middle += handle.at / static_cast<float>(count);
    depths.insert(handle.depth);
  }
  std::vector<double> result;
  for (const Handle& handle : handles.points) {
    const auto is_further_in = [&](const Handle& other) {
      return std::pair((other.at - middle).norm(), &other) < std::pair((handle.at - middle).norm(), &handle);
    };
    const auto behind = static_cast<double>(std::distance(depths.begin(), depths.find(handle.depth)));
    const auto further_in = static_cast<double>(std::ranges::count_if(handles.points, is_further_in));
    result.push_back((behind + 0.2 * further_in / count) / static_cast<double>(depths.size()));
  }
  for (const auto [from, to] : handles.bones) result.push_back(std::midpoint(result[from], result[to]));
  return result;
}

}  // namespace

void order_by_depth(FlatMesh& mesh, const Handles& handles, std::span<const std::vector<int>> anchors) {
  constexpr double kFirm = 1e3;
  const auto count = std::ssize(mesh.vertices);
  std::vector<Eigen::Triplet<double>> entries;
  WeightTable loads = WeightTable::Zero(count, 1);
  for (const auto& triangle : mesh.triangles)
    for (const int a : triangle)
      for (const int b : triangle) entries.emplace_back(a, b, a == b ? 2 : -1);
  const std::vector<double> level = levels(handles);
  for (std::size_t anchor = 0; anchor < level.size(); ++anchor)
    for (const int vertex : anchors[anchor]) {
      entries.emplace_back(vertex, vertex, kFirm);
      loads(vertex, 0) = kFirm * level[anchor];
    }
  Eigen::SparseMatrix<double> laplacian(count, count);
  laplacian.setFromTriplets(entries.begin(), entries.end());
  const WeightTable depth = solve_bounded(laplacian, loads, {});
  std::ranges::sort(mesh.triangles, {}, [&](const auto& triangle) {
    return std::pair(depth(triangle[0], 0) + depth(triangle[1], 0) + depth(triangle[2], 0), triangle);
  });
}

}  // namespace gambol::puppet
