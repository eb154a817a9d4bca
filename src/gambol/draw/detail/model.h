#pragma once

#include <array>
#include <vector>

#include "gambol/draw/detail/texture.h"
#include "gambol/rig/material.h"
#include "gambol/rig/mesh.h"

namespace gambol::detail {

using Box = Eigen::AlignedBox3f;

/// A material with its pictures decoded.
struct Paint {
  Material material;
  const Texture* base_colour = nullptr;
  const Texture* emissive = nullptr;
};

/// What stays the same in every pose of a mesh.
struct Model {
  struct Facet {
    std::array<std::uint32_t, 3> corners;
    std::array<std::uint32_t, 3> vertices;
    std::array<std::uint32_t, 3> normals;  ///< Corners share a normal where the mesh is smooth, across UV seams too.
    int paint;                             ///< -1 for none.
  };

  explicit Model(const Mesh& source);

  const Mesh* mesh;
  std::vector<Facet> facets;
  std::span<const Paint> paints;
  std::size_t normal_count = 0;
};

/// A model in one pose, in the world.
struct Surface {
  Surface(const Model& shape, std::vector<Vec3> vertices);

  const Model* model;
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
  Box bounds;
  Vec3 colour{0.55f, 0.56f, 0.58f};  ///< Of facets with no paint.
  Vec3 tint = Vec3::Ones();          ///< Multiplies every colour.
  float paleness = 0;                ///< 1 fades it into the backdrop.
  bool scenery = false;              ///< Takes the marks that are drawn on the floor.
};

}  // namespace gambol::detail
