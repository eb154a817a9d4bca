#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gambol/core/math.h"

namespace gambol {

/// Any node of a hierarchy: a bone, a prop, a mesh's holder.
struct Joint {
  std::string name;
  int parent = -1;          ///< -1 for a root.
  Transform rest;           ///< Relative to the parent, where no curve says otherwise.
  std::optional<Vec3> tip;  ///< Where a last bone ends, in its own frame: BVH's End Site.
};

/// One transform per joint.
using Pose = std::vector<Transform>;

/// A hierarchy in which parents come before their children. It may have several roots.
class Skeleton {
 public:
  Skeleton() = default;
  explicit Skeleton(std::vector<Joint> joints);

  [[nodiscard]] int size() const { return static_cast<int>(joints_.size()); }
  [[nodiscard]] const Joint& operator[](int joint) const { return joints_[joint]; }
  [[nodiscard]] const std::vector<Joint>& joints() const { return joints_; }
  [[nodiscard]] int parent(int joint) const { return joints_[joint].parent; }
  [[nodiscard]] std::span<const int> children(int joint) const { return children_[joint]; }
  /// Whether `joint` is `ancestor` or hangs from it.
  [[nodiscard]] bool is_below(int joint, int ancestor) const;

  /// The first joint with this name, or -1.
  [[nodiscard]] int find(std::string_view name) const;
  /// As `find`, but a missing joint is an error that names the nearest one.
  [[nodiscard]] int require(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] Pose rest_pose() const;

 private:
  std::vector<Joint> joints_;
  std::vector<std::vector<int>> children_;
};

/// Local transforms to world ones. Uneven scale does not shear here; `world_matrices` is exact.
void to_world(const Skeleton& skeleton, std::span<const Transform> local, std::span<Transform> world);
[[nodiscard]] Pose to_world(const Skeleton& skeleton, std::span<const Transform> local);
[[nodiscard]] std::vector<Affine> world_matrices(const Skeleton& skeleton, std::span<const Transform> local);
/// One joint's world transform, at the cost of its depth. The identity for joint -1.
[[nodiscard]] Transform world_transform(const Skeleton& skeleton, std::span<const Transform> local, int joint);

}  // namespace gambol
