#pragma once

#include "gambol/correct/detail/welded_mesh.h"

namespace gambol::detail {

/// Vertex normals that show no seam where vertices are split.
class SmoothNormals {
 public:
  explicit SmoothNormals(const Mesh& mesh)
      : welded_(mesh, std::array{std::span<const Vec3>(mesh.positions)}),
        joined_{.corners = mesh.corners, .faces = mesh.faces} {
    for (std::uint32_t& vertex : joined_.corners) vertex = welded_.point_of(vertex);
  }

  [[nodiscard]] std::vector<Vec3> on(std::span<const Vec3> shape) const {
    std::vector<Vec3> normals = vertex_normals(joined_, shape);
    for (std::size_t vertex = 0; vertex < normals.size(); ++vertex) normals[vertex] = normals[welded_.point_of(vertex)];
    return normals;
  }

 private:
  WeldedMesh welded_;
  Mesh joined_;
};

}  // namespace gambol::detail
