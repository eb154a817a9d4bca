#pragma once

#include "gambol/draw/picture.h"
#include "gambol/rig/mesh.h"

namespace gambol::detail {

/// A close-up of where a mesh is hottest, from the side that shows most of the heat.
class HeatView {
 public:
  /// `heat` has a value from 0 to 1 for each vertex.
  HeatView(const Mesh& mesh, std::span<const float> heat);

  /// Any shape of the mesh, seen the same way. With no `heat` it is grey.
  [[nodiscard]] Picture draw(std::span<const Vec3> shape, std::span<const float> heat, int side,
                             Colour background) const;

 private:
  /// What one sample of the picture shows.
  struct Hit {
    float depth = std::numeric_limits<float>::max();
    int triangle = -1;
  };

  [[nodiscard]] std::vector<Vec3> project(std::span<const Vec3> shape, int side) const;
  [[nodiscard]] std::vector<Hit> trace(const std::vector<Vec3>& projected, int side) const;

  const Mesh& mesh_;
  std::vector<std::array<std::uint32_t, 3>> triangles_;
  Vec3 centre_;
  float radius_;
  Mat3 axes_;  ///< Rows: right, down, ahead.
};

}  // namespace gambol::detail
