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
  /// Points go four at a time, each in one lane of every number.
  static constexpr int kLanes = 4;
  using Lanes = Eigen::Array4f;
  using Slots = std::array<int, kLanes>;
  struct Vectors {
    Lanes x = Lanes::Zero(), y = Lanes::Zero(), z = Lanes::Zero();

    [[nodiscard]] static Vectors gather(const Vec4* points, const Slots& slots);
    [[nodiscard]] Vectors cross(const Vectors& other) const;
    [[nodiscard]] Lanes squared_length() const;
    void add(const Lanes& factor, const Vectors& other);
  };
  /// A lane whose point has fewer edges has zeros.
  struct Edges {
    Slots slots{};  ///< Of the far ends.
    /// Their shares in the two tangents whose cross product is the normal, so winding does not matter.
    Lanes tangent = Lanes::Zero(), cotangent = Lanes::Zero();
    /// The offset along the edge, as laid into the tangent plane, and across it.
    Lanes along = Lanes::Zero(), sideways = Lanes::Zero();
  };
  struct Points {
    Slots slots{};
    Lanes outwards = Lanes::Zero(), length = Lanes::Zero();
    std::size_t first = 0, count = 0;  ///< In edges_.
  };

  void choose_anchors(const WeldedMesh& mesh, std::span<const Vec3> rest, std::span<const Vec3> reference);
  void add_frames(std::span<const int> ring, std::span<const Vec4> smoothed, const Vec3& offset, Points& points,
                  int lane);
  [[nodiscard]] Mat3 turn_to(std::span<const Vec3> shape) const;

  float distance_;           ///< Of smoothing.
  std::vector<int> domain_;  ///< The points that are smoothed.
  Smoother smoother_;
  std::vector<Points> points_;
  std::vector<Edges> edges_;
  std::vector<Vectors> ways_;  ///< Scratch: the edges round four points.
  std::vector<Vec3> plain_;    ///< As sculpted. A point with no plane, on a wire or alone, turns with its surroundings.
  std::vector<std::pair<int, Vec3>> anchors_;  ///< Some points round about, from their centre in the reference.
};

}  // namespace gambol::detail
