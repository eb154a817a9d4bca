#pragma once

#include <span>
#include <vector>

namespace gambol::detail {

struct Arc {
  int from;
  int to;
  float cost;
};

struct Paths {
  std::vector<float> cost;     ///< Infinite where there is no way.
  std::vector<int> first_arc;  ///< -1 where it is best to stay.
};

/// The cheapest way from every node to any node, where ending on node n costs `end_costs[n]` (Dijkstra).
[[nodiscard]] Paths shortest_paths_to(std::vector<float> end_costs, std::span<const Arc> arcs);

}  // namespace gambol::detail
