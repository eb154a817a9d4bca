#include "gambol/correct/detail/welded_mesh.h"

#include <queue>

#include "gambol/correct/detail/geometry.h"
#include "gambol/correct/detail/point_tree.h"

namespace gambol::detail {

WeldedMesh::WeldedMesh(const Mesh& faces, std::span<const std::span<const Vec3>> shapes)
    : point_of_(shapes[0].size(), -1), next_copy_(shapes[0].size(), -1), first_(shapes[0].size() + 1) {
  constexpr std::size_t kMostCopies = 512;
  std::vector<float> tolerances(shapes.size());
  std::ranges::transform(shapes, tolerances.begin(), rounding_of);
  const auto stay_together = [&](int a, int b) {
    // Copies may have been skinned by weights that were rounded apart.
    for (std::size_t shape = 1; shape < shapes.size(); ++shape)
      if ((shapes[shape][a] - shapes[shape][b]).norm() > 50 * tolerances[shape]) return false;
    return true;
  };
  const PointTree tree(shapes[0]);
  for (int vertex = 0; vertex < vertex_count(); ++vertex) {
    if (point_of_[vertex] >= 0) continue;
    point_of_[vertex] = vertex;
    points_.push_back(vertex);
    for (const auto& [copy, distance] : tree.nearest(shapes[0][vertex], kMostCopies, tolerances[0])) {
      if (point_of_[copy] >= 0 || !stay_together(vertex, copy)) continue;
      point_of_[copy] = vertex;
      next_copy_[copy] = std::exchange(next_copy_[vertex], copy);
    }
  }

  std::vector<std::pair<int, int>> edges;
  for (const Face& face : faces.faces)
    for (std::uint32_t corner = 0; corner < face.size; ++corner) {
      const int a = point_of_[faces.corners[face.first + corner]];
      const int b = point_of_[faces.corners[face.first + (corner + 1) % face.size]];
      if (a != b) edges.insert(edges.end(), {{a, b}, {b, a}});
    }
  sort_unique(edges);
  neighbours_.reserve(edges.size());
  for (const auto& [from, to] : edges) {
    ++first_[from + 1];
    neighbours_.push_back(to);
  }
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
}

WeldedMesh WeldedMesh::of(const CorrectionSet& set, std::span<const Vec3> pose) {
  std::vector<std::span<const Vec3>> shapes = {set.rest.positions};
  for (const Correction& correction : set.corrections) shapes.emplace_back(correction.posed);
  if (!pose.empty()) shapes.push_back(pose);
  return {set.rest, shapes};
}

std::vector<int> WeldedMesh::points_of(std::span<const std::uint32_t> vertices) const {
  std::vector<int> points(vertices.size());
  std::ranges::transform(vertices, points.begin(), [&](std::uint32_t vertex) { return point_of_[vertex]; });
  sort_unique(points);
  return points;
}

std::vector<std::uint32_t> WeldedMesh::vertices_of(std::span<const int> points) const {
  std::vector<std::uint32_t> vertices;
  for (const int point : points)
    for (int copy = point; copy >= 0; copy = next_copy_[copy]) vertices.push_back(copy);
  std::ranges::sort(vertices);
  return vertices;
}

std::vector<int> WeldedMesh::around(std::span<const int> seeds, std::span<const Vec3> shape, float reach,
                                    int rings) const {
  using Step = std::pair<float, int>;
  std::priority_queue<Step, std::vector<Step>, std::greater<>> open;
  std::unordered_map<int, float> distances;
  for (const int seed : seeds) {
    distances[seed] = 0;
    open.emplace(0.0f, seed);
  }
  std::vector<int> found;
  while (!open.empty()) {
    const auto [distance, point] = open.top();
    open.pop();
    if (distance > distances[point]) continue;
    found.push_back(point);
    for (const int next : neighbours(point)) {
      const float further = distance + (shape[next] - shape[point]).norm();
      if (further > reach) continue;
      const auto [entry, is_new] = distances.emplace(next, further);
      if (!is_new && entry->second <= further) continue;
      entry->second = further;
      open.emplace(further, next);
    }
  }
  std::vector<int> ringed(seeds.begin(), seeds.end());
  for (int ring = 0; ring < rings; ++ring) {
    for (const int point : std::vector(ringed))
      ringed.insert(ringed.end(), neighbours(point).begin(), neighbours(point).end());
    sort_unique(ringed);
  }
  found.insert(found.end(), ringed.begin(), ringed.end());
  sort_unique(found);
  return found;
}

std::vector<std::vector<int>> WeldedMesh::pieces_of(std::span<const int> points) const {
  std::vector<std::vector<int>> pieces;
  std::vector<bool> taken(points.size());
  for (std::size_t start = 0; start < points.size(); ++start) {
    if (taken[start]) continue;
    taken[start] = true;
    std::vector<int>& piece = pieces.emplace_back(1, points[start]);
    for (std::size_t done = 0; done < piece.size(); ++done)
      for (const int next : neighbours(piece[done]))
        if (const int place = place_in(points, next); place >= 0 && !taken[place]) {
          taken[place] = true;
          piece.push_back(next);
        }
    std::ranges::sort(piece);
  }
  return pieces;
}

int place_in(std::span<const int> points, int point) {
  const auto found = std::ranges::lower_bound(points, point);
  return found != points.end() && *found == point ? static_cast<int>(found - points.begin()) : -1;
}

std::vector<Vec3> positions_of(std::span<const int> points, std::span<const Vec3> shape) {
  std::vector<Vec3> positions(points.size());
  std::ranges::transform(points, positions.begin(), [&](int point) { return shape[point]; });
  return positions;
}

float radius_of(std::span<const int> points, std::span<const Vec3> shape) {
  if (points.empty()) return 0;
  Vec3 sum = Vec3::Zero();
  float squares = 0;
  for (const int point : points) {
    const Vec3 offset = shape[point] - shape[points[0]];
    sum += offset;
    squares += offset.squaredNorm();
  }
  const auto count = static_cast<float>(points.size());
  return std::sqrt(std::max(squares / count - (sum / count).squaredNorm(), 0.0f));
}

}  // namespace gambol::detail
