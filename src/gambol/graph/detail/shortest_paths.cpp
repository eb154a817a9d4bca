#include "gambol/graph/detail/shortest_paths.h"

#include <cmath>
#include <queue>

namespace gambol::detail {

Paths shortest_paths_to(std::vector<float> end_costs, std::span<const Arc> arcs) {
  const int nodes = static_cast<int>(end_costs.size());
  Paths paths{std::move(end_costs), std::vector<int>(nodes, -1)};
  // The arcs into each node, as linked lists.
  std::vector<int> first_into(nodes, -1), next_into(arcs.size());
  for (int arc = 0; arc < std::ssize(arcs); ++arc) {
    next_into[arc] = first_into[arcs[arc].to];
    first_into[arcs[arc].to] = arc;
  }
  using Entry = std::pair<float, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  for (int node = 0; node < nodes; ++node)
    if (std::isfinite(paths.cost[node])) open.emplace(paths.cost[node], node);
  while (!open.empty()) {
    const auto [cost, node] = open.top();
    open.pop();
    if (cost > paths.cost[node]) continue;
    for (int arc = first_into[node]; arc >= 0; arc = next_into[arc]) {
      const int from = arcs[arc].from;
      if (cost + arcs[arc].cost >= paths.cost[from]) continue;
      paths.cost[from] = cost + arcs[arc].cost;
      paths.first_arc[from] = arc;
      open.emplace(paths.cost[from], from);
    }
  }
  return paths;
}

}  // namespace gambol::detail
