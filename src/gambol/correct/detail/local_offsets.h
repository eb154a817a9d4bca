#pragma once

#include <span>
#include <vector>

#include "gambol/correct/detail/smoother.h"

namespace gambol::detail {

/// A sculpt's offsets, each held in one frame for every edge round its vertex, on a smoothed copy of the surface.
/// On another shape the frames' answers are averaged, and the mean gets the offset's own length back.
class LocalOffsets {
 public:
  /// `moved` are rising points, with an offset each on `reference`.
  LocalOffsets(const WeldedMesh& mesh, std::span<const Vec3> rest, std::span<const Vec3> reference,
               std::span<const int> moved, std::span<const Vec3> offsets);

  /// Writes each moved point's offset on `shape`, times `weight`. Allocates nothing.
  void carry_to(std::span<const Vec3> shape, float weight, std::span<Vec3> offsets);

 private:
  struct Edge {
    int slot;        ///< Of its far end.
    Vec2 in_plane;   ///< Its share in the two tangents whose cross product is the normal, so winding does not matter.
    float along;     ///< The offset along the edge, as laid into the tangent plane,
    float sideways;  ///< and across it.
  };
  struct Point {
    int slot;
    int end;  ///< In edges_.
    float outwards;
    float length;
    Vec3 plain;  ///< For a point with no plane, on a wire or on its own, which turns with its surroundings.
  };

  void choose_anchors(const WeldedMesh& mesh, std::span<const Vec3> rest, std::span<const Vec3> reference);
  void add_frames(std::span<const int> ring, std::span<const Vec4> smoothed, Point& point);
  [[nodiscard]] Mat3 turn_to(std::span<const Vec3> shape) const;

  float distance_;           ///< Of smoothing.
  std::vector<int> domain_;  ///< The points that are smoothed.
  Smoother smoother_;
  std::vector<Point> points_;
  std::vector<Edge> edges_;
  std::vector<std::pair<int, Vec3>> anchors_;  ///< Some points round about, from their centre in the reference.
};

}  // namespace gambol::detail
