#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace gambol::detail {

/// The indices of `parents`, in their own order but for parents moved before their children.
/// Those that hang from themselves, or from one that does, are left out. A root's parent is -1.
[[nodiscard]] inline std::vector<int> parents_first(std::span<const int> parents) {
  enum class State { Unseen, Seen, Placed };
  std::vector<State> states(parents.size(), State::Unseen);
  std::vector<int> order;
  for (int start = 0; start < std::ssize(parents); ++start) {
    std::vector<int> chain;
    int node = start;
    for (; node >= 0 && states[node] == State::Unseen; node = parents[node]) {
      states[node] = State::Seen;
      chain.push_back(node);
    }
    if (node >= 0 && states[node] != State::Placed) continue;
    for (const int link : chain) states[link] = State::Placed;
    order.insert(order.end(), chain.rbegin(), chain.rend());
  }
  return order;
}

}  // namespace gambol::detail
