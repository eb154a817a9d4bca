#pragma once

#include <span>
#include <utility>
#include <vector>

#include "gambol/correct/correction_set.h"

namespace gambol::detail {

/// A mesh as a graph, in which the copies of a vertex that was split at a seam are one point.
/// A point is known by its first copy, so it indexes any of the mesh's shapes.
class WeldedMesh {
 public:
  /// Vertices are copies if they coincide in all of `shapes`: lips that only touch at rest stay apart.
  WeldedMesh(const Mesh& faces, std::span<const std::span<const Vec3>> shapes);
  /// Welded by the rest shape, every reference, and `pose` if it is given.
  [[nodiscard]] static WeldedMesh of(const CorrectionSet& set, std::span<const Vec3> pose = {});

  [[nodiscard]] int vertex_count() const { return static_cast<int>(point_of_.size()); }
  [[nodiscard]] int point_of(std::size_t vertex) const { return point_of_[vertex]; }
  [[nodiscard]] const std::vector<int>& points() const { return points_; }
  /// The next copy of the same point, or -1.
  [[nodiscard]] int next_copy(int vertex) const { return next_copy_[vertex]; }
  /// Rising.
  [[nodiscard]] std::span<const int> neighbours(int point) const {
    return std::span(neighbours_).subspan(first_[point], first_[point + 1] - first_[point]);
  }
  [[nodiscard]] bool joins(int a, int b) const { return std::ranges::binary_search(neighbours(a), b); }

  /// The points of these vertices, rising.
  [[nodiscard]] std::vector<int> points_of(std::span<const std::uint32_t> vertices) const;
  /// Every copy of these points, rising.
  [[nodiscard]] std::vector<std::uint32_t> vertices_of(std::span<const int> points) const;

  /// The points within `reach` of `seeds` along edges or within `rings` edges of them, rising.
  /// Its cost follows the result, not the mesh.
  [[nodiscard]] std::vector<int> around(std::span<const int> seeds, std::span<const Vec3> shape, float reach,
                                        int rings) const;
  /// `points`, which rise, in groups that edges join.
  [[nodiscard]] std::vector<std::vector<int>> pieces_of(std::span<const int> points) const;

 private:
  std::vector<int> point_of_;
  std::vector<int> next_copy_;
  std::vector<int> points_;
  std::vector<int> first_;
  std::vector<int> neighbours_;
};

/// Where `point` is in a rising list, or -1.
[[nodiscard]] int place_in(std::span<const int> points, int point);

/// Sorts, and drops repeats.
template <class T>
void sort_unique(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

[[nodiscard]] std::vector<Vec3> positions_of(std::span<const int> points, std::span<const Vec3> shape);

/// The root of the mean squared distance of `points` from their centre.
[[nodiscard]] float radius_of(std::span<const int> points, std::span<const Vec3> shape);

}  // namespace gambol::detail
