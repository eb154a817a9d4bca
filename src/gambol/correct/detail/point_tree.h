#pragma once

#include <span>
#include <vector>

#include "gambol/core/math.h"

namespace gambol::detail {

/// A k-d tree.
class PointTree {
 public:
  struct Found {
    int index;
    float distance;
  };

  explicit PointTree(std::span<const Vec3> points);

  /// Up to `count` points within `reach`, nearest first.
  [[nodiscard]] std::vector<Found> nearest(const Vec3& to, std::size_t count,
                                           float reach = std::numeric_limits<float>::infinity()) const;

 private:
  struct Node {
    Vec3 point;
    int index;
    int axis;
  };
  static void build(std::span<Node> nodes);
  static void search(std::span<const Node> nodes, const Vec3& to, std::size_t count, float& reach,
                     std::vector<Found>& found);

  std::vector<Node> nodes_;  ///< The middle of each range splits it.
};

}  // namespace gambol::detail
