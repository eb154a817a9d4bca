#include "gambol/rig/mesh.h"

#include <numeric>

namespace gambol {
namespace {

/// Newell's normal: twice the area, along the normal, of a polygon that need not be flat.
Vec3 area_normal(const Mesh& mesh, const Face& face, std::span<const Vec3> positions) {
  Vec3 sum = Vec3::Zero();
  const auto point = [&](std::uint32_t corner) { return positions[mesh.corners[face.first + corner]]; };
  for (std::uint32_t corner = 2; corner < face.size; ++corner)
    sum += (point(corner - 1) - point(0)).cross(point(corner) - point(0));
  return sum;
}

void clip_ears(const Mesh& mesh, std::uint32_t face, std::vector<Triangle>& triangles) {
  std::vector<std::uint32_t> ring(mesh.faces[face].size);
  std::iota(ring.begin(), ring.end(), mesh.faces[face].first);
  const Vec3 normal = area_normal(mesh, mesh.faces[face], mesh.positions);
  const auto turn = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    const Vec3& origin = mesh.positions[mesh.corners[a]];
    return (mesh.positions[mesh.corners[b]] - origin).cross(mesh.positions[mesh.corners[c]] - origin).dot(normal);
  };
  for (std::size_t at = 1, refused = 0; ring.size() >= 3; at %= ring.size()) {
    const std::uint32_t a = ring[(at + ring.size() - 1) % ring.size()], b = ring[at], c = ring[(at + 1) % ring.size()];
    const auto inside = [&](std::uint32_t other) {
      return other != a && other != b && other != c && turn(a, b, other) > 0 && turn(b, c, other) > 0 &&
             turn(c, a, other) >= 0;
    };
    // A polygon that crosses itself or has no area has no ear: after a full round, any corner will do.
    if (refused < ring.size() && (turn(a, b, c) <= 0 || std::any_of(ring.begin(), ring.end(), inside))) {
      ++refused;
      ++at;
      continue;
    }
    triangles.push_back({{a, b, c}, face});
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(at));
    refused = 0;
  }
}

}  // namespace

void Mesh::add_face(std::span<const std::uint32_t> vertices, int material) {
  faces.push_back({static_cast<std::uint32_t>(corners.size()), static_cast<std::uint32_t>(vertices.size()), material});
  corners.insert(corners.end(), vertices.begin(), vertices.end());
}

std::vector<Triangle> triangulate(const Mesh& mesh) {
  std::vector<Triangle> triangles;
  triangles.reserve(mesh.faces.size());
  for (std::uint32_t index = 0; index < mesh.faces.size(); ++index) {
    const Face& face = mesh.faces[index];
    if (face.size == 3) triangles.push_back({{face.first, face.first + 1, face.first + 2}, index});
    if (face.size > 3) clip_ears(mesh, index, triangles);
  }
  return triangles;
}

std::vector<Vec3> vertex_normals(const Mesh& mesh, std::span<const Vec3> positions) {
  std::vector<Vec3> normals(positions.size(), Vec3::Zero());
  for (const Face& face : mesh.faces) {
    const Vec3 normal = area_normal(mesh, face, positions);
    for (std::uint32_t corner = 0; corner < face.size; ++corner) normals[mesh.corners[face.first + corner]] += normal;
  }
  for (Vec3& normal : normals) normal = normal.squaredNorm() > 0 ? normal.normalized() : Vec3(Vec3::UnitY());
  return normals;
}

}  // namespace gambol
