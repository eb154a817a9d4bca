#include "gambol/correct/detail/point_tree.h"

namespace gambol::detail {

PointTree::PointTree(std::span<const Vec3> points) {
  nodes_.reserve(points.size());
  for (const Vec3& point : points) nodes_.push_back({point, static_cast<int>(nodes_.size()), 0});
  build(nodes_);
}

void PointTree::build(std::span<Node> nodes) {
  if (nodes.size() < 2) return;
  Eigen::AlignedBox3f box;
  for (const Node& node : nodes) box.extend(node.point);
  int axis = 0;
  box.diagonal().maxCoeff(&axis);
  const std::size_t middle = nodes.size() / 2;
  std::ranges::nth_element(nodes, nodes.begin() + middle, {}, [&](const Node& node) { return node.point[axis]; });
  nodes[middle].axis = axis;
  build(nodes.first(middle));
  build(nodes.subspan(middle + 1));
}

void PointTree::search(std::span<const Node> nodes, const Vec3& to, std::size_t count, float& reach,
                       std::vector<Found>& found) {
  if (nodes.empty()) return;
  const std::size_t middle = nodes.size() / 2;
  const Node& node = nodes[middle];
  if (const float distance = (node.point - to).norm(); distance <= reach) {
    found.insert(std::ranges::upper_bound(found, distance, {}, &Found::distance), {node.index, distance});
    if (found.size() > count) found.pop_back();
    if (found.size() == count) reach = std::nextafter(found.back().distance, -1.0f);
  }
  const float beyond = to[node.axis] - node.point[node.axis];
  const auto lower = nodes.first(middle), upper = nodes.subspan(middle + 1);
  search(beyond < 0 ? lower : upper, to, count, reach, found);
  if (std::abs(beyond) <= reach) search(beyond < 0 ? upper : lower, to, count, reach, found);
}

std::vector<PointTree::Found> PointTree::nearest(const Vec3& to, std::size_t count, float reach) const {
  std::vector<Found> found;
  search(nodes_, to, count, reach, found);
  return found;
}

}  // namespace gambol::detail
