// After TEASAR (Sato, Bitter, Bender, Kaufman and Nakajima, 2000): take the farthest cell that no line has accounted
// for, and follow the middle of the shape from it back to the tree. Unlike thinning, this opens loops and has no spurs.

#include "gambol/puppet/detail/medial_tree.h"

#include "gambol/edit/detail/signal.h"

namespace gambol::puppet {
namespace {

constexpr float kLeastProtrusion = 0.025f;  // Of the figure's size.

void cover_disc(const Silhouette& shape, int cell, float radius, std::vector<std::uint8_t>& covered) {
  const int x = cell % shape.width, y = cell / shape.width, reach = static_cast<int>(radius);
  for (int row = std::max(y - reach, 0); row <= std::min(y + reach, shape.height - 1); ++row) {
    const int half = static_cast<int>(std::sqrt(square(radius) - static_cast<float>(square(row - y))));
    const auto line = covered.begin() + std::ptrdiff_t{row} * shape.width;
    std::fill(line + std::max(x - half, 0), line + std::min(x + half + 1, shape.width), 1);
  }
}

}  // namespace

MedialTree::MedialTree(Silhouette silhouette) : shape(std::move(silhouette)), room(thickness(shape)) {
  const int root = static_cast<int>(std::ranges::max_element(room) - room.begin());
  std::vector<float> toll(room.size());
  std::ranges::transform(room, toll.begin(), [](float free) { return 1 / square(free + 0.5f); });
  const Spread direct = spread(shape, {root}), central = spread(shape, {root}, toll);
  std::vector<int> farthest_first;
  for (int cell = 0; cell < shape.cells(); ++cell) {
    if (direct.source[cell] < 0) continue;
    farthest_first.push_back(cell);
    box.extend(shape.centre(cell));
  }
  std::ranges::sort(farthest_first, {}, [&](int cell) { return std::pair(-direct.cost[cell], cell); });

  std::vector<int> node_at(shape.cells(), -1);
  std::vector<std::uint8_t> covered(shape.cells());
  const auto cover = [&](int cell) { cover_disc(shape, cell, 1.1f * room[cell] + 1, covered); };
  const auto add = [&](int cell, int parent) {
    nodes.push_back({shape.centre(cell), room[cell], parent});
    return node_at[cell] = static_cast<int>(nodes.size()) - 1;
  };
  add(root, -1);
  cover(root);
  for (const int tip : farthest_first) {
    if (covered[tip]) continue;
    std::vector<int> cells;
    int joint = -1;
    for (int cell = tip; joint < 0; cell = central.previous[cell]) {
      cells.push_back(cell);
      for (const int step : shape.neighbours()) joint = std::max(joint, node_at[cell + step]);
    }
    const auto protrusion = static_cast<float>(std::ranges::count_if(cells, [&](int cell) { return !covered[cell]; }));
    std::ranges::for_each(cells, cover);
    if (protrusion < kLeastProtrusion * shape.size) continue;
    for (const int cell : cells | std::views::reverse) joint = add(cell, joint);
    tips.push_back(joint);
  }
}

MedialPath MedialTree::path(int from, int to) const {
  MedialPath rising, falling;
  while (from != to) {
    int& later = from > to ? from : to;
    (from > to ? rising : falling).push_back(later);
    later = nodes[later].parent;
  }
  rising.push_back(from);
  rising.insert(rising.end(), falling.rbegin(), falling.rend());
  return rising;
}

MedialPath MedialTree::branch(std::span<const int> trunk, int tip) const {
  MedialPath way = path(trunk.front(), tip);
  const auto last = std::find_first_of(way.rbegin(), way.rend(), trunk.begin(), trunk.end());
  way.erase(way.begin(), last.base() - 1);
  return way;
}

float MedialTree::length(std::span<const int> path) const {
  float sum = 0;
  for (std::size_t step = 1; step < path.size(); ++step) sum += (at(path[step]) - at(path[step - 1])).norm();
  return sum;
}

MedialLimb find_limb(const MedialTree& tree, std::span<const int> trunk, int tip) {
  const MedialPath way = tree.branch(trunk, tip);
  const int last = static_cast<int>(way.size()) - 1;
  const auto radius = [&](int step) { return tree.radius(way[std::max(step, 0)]); };
  const auto in_trunk = [&](int step) {
    return std::ranges::any_of(
        trunk, [&](int node) { return (tree.at(node) - tree.at(way[step])).norm() < tree.radius(node); });
  };
  int start = 0;
  while (start < last && in_trunk(start)) ++start;

  std::vector<float> radii;
  for (int step = start; step <= last - (last - start) / 8; ++step) radii.push_back(radius(step));
  const float slim = gambol::detail::percentile(radii, 0.17f);
  // A skirt or the corner of a body is not yet the limb, which starts where the shape narrows sharply or by much.
  int narrow = start;
  while (narrow < last && radius(narrow) > 1.6f * slim + 0.5f) ++narrow;
  const bool sharp = radius(narrow - static_cast<int>(2 * slim) - 3) > 1.7f * radius(narrow);
  if (sharp || radius(start) > 3.5f * slim) start = narrow;
  // The joint lies a little within the body.
  start = std::max(start - static_cast<int>(0.35f * std::min(radius(start), 2 * slim)), 0);

  MedialLimb limb{.path = {way.begin() + start, way.end()}, .junction = way.front(), .radius = slim};
  limb.length = tree.length(limb.path);
  return limb;
}

}  // namespace gambol::puppet
