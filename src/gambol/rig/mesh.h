#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "gambol/core/math.h"

namespace gambol {

/// Values over a mesh: one per vertex, or, where `indices` is given, the one that each corner picks.
template <class T>
struct Attribute {
  std::vector<T> values;
  std::vector<std::uint32_t> indices;  ///< Empty, or one per corner.

  [[nodiscard]] bool empty() const { return values.empty(); }
  [[nodiscard]] const T& at(std::size_t corner, std::uint32_t vertex) const {
    return values[indices.empty() ? vertex : indices[corner]];
  }
};

struct Face {
  std::uint32_t first = 0;  ///< Its first entry in Mesh::corners.
  std::uint32_t size = 3;   ///< 1 is a point and 2 a line.
  int material = -1;        ///< In Character::materials, or -1.
};

struct Influence {
  int slot = 0;  ///< In Skin::joints.
  float weight = 0;
};

struct MorphTarget {
  std::string name;
  std::vector<Vec3> offsets;         ///< One per vertex.
  std::vector<Vec3> normal_offsets;  ///< Empty, or one per value of Mesh::normals.
  float weight = 0;                  ///< Where no curve says otherwise.
};

/// Vertices and polygons in their file's own order. Faces wind anticlockwise; UVs start at the top left, as in glTF.
struct Mesh {
  std::string name;
  std::vector<Vec3> positions;
  std::vector<std::uint32_t> corners;  ///< The vertex of each corner of each face.
  std::vector<Face> faces;
  Attribute<Vec3> normals;
  std::vector<Attribute<Vec2>> uv_sets;
  Attribute<Vec4> colours;  ///< Linear RGBA.
  int influences_per_vertex = 0;
  std::vector<Influence> influences;  ///< Vertex by vertex; unused entries weigh 0.
  std::vector<MorphTarget> morph_targets;
  /// Empty, or per vertex: how far a DualQuaternion skin is dual (1) and not linear (0).
  std::vector<float> dual_quaternion_shares;

  void add_face(std::span<const std::uint32_t> vertices, int material = -1);
  [[nodiscard]] std::span<const Influence> influences_of(std::size_t vertex) const {
    return std::span(influences).subspan(vertex * influences_per_vertex, influences_per_vertex);
  }
};

struct Triangle {
  std::array<std::uint32_t, 3> corners;  ///< In Mesh::corners.
  std::uint32_t face;
};

/// Every polygon as triangles, concave ones too. Points and lines give none.
[[nodiscard]] std::vector<Triangle> triangulate(const Mesh& mesh);

/// A unit normal per vertex, from the faces round it by their area, with the vertices at `positions`.
[[nodiscard]] std::vector<Vec3> vertex_normals(const Mesh& mesh, std::span<const Vec3> positions);

}  // namespace gambol
