#pragma once

#include <span>

#include "gambol/puppet/detail/silhouette.h"

namespace gambol::puppet {

/// The centre of a disc that fits the shape. Lengths are in cells.
struct MedialNode {
  Vec2 at;
  float radius = 0;
  int parent = -1;
};

/// Nodes one after another, about a cell apart.
using MedialPath = std::vector<int>;

/// The middle lines of a shape, from its thickest place (node 0) to the tip of everything that sticks out.
struct MedialTree {
  explicit MedialTree(Silhouette silhouette);

  [[nodiscard]] MedialPath path(int from, int to) const;
  /// The way to `tip` from the last of `trunk`'s nodes that is on it.
  [[nodiscard]] MedialPath branch(std::span<const int> trunk, int tip) const;
  [[nodiscard]] float length(std::span<const int> path) const;
  [[nodiscard]] const Vec2& at(int node) const { return nodes[node].at; }
  [[nodiscard]] float radius(int node) const { return nodes[node].radius; }
  /// How far a point is inside the shape; 0 outside it.
  [[nodiscard]] float room_at(const Vec2& point) const { return room[shape.cell_at(point)]; }

  Silhouette shape;
  std::vector<float> room;
  Eigen::AlignedBox2f box;
  std::vector<MedialNode> nodes;  ///< Parents come first.
  std::vector<int> tips;
};

/// A branch from where it leaves the body.
struct MedialLimb {
  MedialPath path;
  int junction = 0;  ///< The trunk's node that it grows from.
  float length = 0;
  float radius = 0;  ///< Of its thinner parts.

  [[nodiscard]] int base() const { return path.front(); }
  [[nodiscard]] int tip() const { return path.back(); }
};

[[nodiscard]] MedialLimb find_limb(const MedialTree& tree, std::span<const int> trunk, int tip);

}  // namespace gambol::puppet
