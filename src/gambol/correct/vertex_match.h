#pragma once

#include <span>
#include <vector>

#include "gambol/rig/mesh.h"

namespace gambol {

/// How the vertices of a mesh that came back from another tool answer to those of the original.
struct VertexMatch {
  std::vector<int> given_of;  ///< For each vertex of the original. -1 for one that no face uses and that was dropped.
  std::vector<int> original_of;  ///< For each given vertex. -1 for one that no face uses and that was added.
  bool in_order = true;          ///< Each vertex is its own number.

  /// `given` in the original's order. A dropped vertex gets its value from `otherwise`.
  [[nodiscard]] std::vector<Vec3> gather(std::span<const Vec3> given, std::span<const Vec3> otherwise) const;
};

/// Matches a mesh whose vertices may have been reordered, merged or split at seams, and whose polygons may have been
/// reordered or cut into triangles. `like` is a shape of `original` that `given` partly keeps: where faces give no
/// clue, matching starts from the vertices that are still there and follows edges. A mesh with no faces must be in
/// order. Other topology, or a match that is not certain, is an error with both counts.
[[nodiscard]] VertexMatch match_vertices(const Mesh& original, std::span<const Vec3> like, const Mesh& given);

/// How many times larger than `rest` this shape of it is, judged by its edges: 1 for any ordinary deformation, and the
/// exact ratio of two usual units, such as 100, where it is near one.
[[nodiscard]] float size_against(const Mesh& rest, std::span<const Vec3> shape);

}  // namespace gambol
