#pragma once

#include <span>
#include <vector>

#include "gambol/core/monitor.h"
#include "gambol/puppet/flat_mesh.h"
#include "gambol/puppet/handles.h"
#include "gambol/rig/mesh.h"

namespace gambol::puppet {

/// From the picture as drawn to the canvas. It may stretch and shear.
using Affine2 = Eigen::AffineCompact2f;

/// A figure's mesh and how its handles move it: a vertex v goes to the sum of weight * transforms[slot] * v.
struct Rig {
  static constexpr int kInfluences = 4;
  static constexpr int kMostTransforms = 192;

  Handles handles;  ///< Each on a vertex of the mesh.
  FlatMesh mesh;    ///< One piece that covers the figure and its soft edge. Triangles are listed from back to front.
  /// Where each transform acts most: one for each handle, then one for each bone, then some that nothing drives.
  std::vector<Vec2> pivots;
  std::vector<Influence> influences;  ///< `kInfluences` for each vertex, heaviest first, that sum to 1.
};

/// Throws unless every count and index is in range and every number is usable. What passes can be posed.
void validate(const Rig& rig);

struct RigOptions {
  int vertices = 1500;  ///< Roughly; a detailed outline takes more.
};

/// Meshes the shape in a picture's alpha and finds its weights. A handle just outside the figure is moved into it;
/// one far outside is an error, and so is a picture with nothing in it.
[[nodiscard]] Rig build_rig(const Picture& figure, Handles handles, const RigOptions& options = {},
                            const Monitor& monitor = {});

/// From the numbers that a `Poser` gives.
[[nodiscard]] std::vector<Affine2> to_transforms(std::span<const float> columns);

/// The mesh's vertices under one transform for each pivot.
[[nodiscard]] std::vector<Vec2> skin(const Rig& rig, std::span<const Affine2> transforms);

}  // namespace gambol::puppet
