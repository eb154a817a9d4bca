#include "gambol/graph/detail/connect.h"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <numeric>

#include "gambol/graph/detail/shortest_paths.h"

namespace gambol::detail {
namespace {

constexpr float kWorstForFrames = 0.16f;  // Metres. An action is worth a worse join than some more frames of walking.

/// Playing on, then `transitions`, all at no cost.
std::vector<Arc> arcs_of(const Library& library, std::span<const Transition> transitions) {
  std::vector<Arc> arcs;
  for (int frame = 1; frame < library.size(); ++frame) {
    const LibraryFrame &before = library.frames[frame - 1], &own = library.frames[frame];
    if (before.usable && own.usable && before.clip == own.clip) arcs.push_back({frame - 1, frame, 0});
  }
  for (const Transition& transition : transitions) arcs.push_back({transition.from, transition.settled(), 0});
  return arcs;
}

/// Adds the spare transitions under `limit` that make the cheapest round trip from the component to each of `wanted`.
void reconnect(const Library& library, Candidates& candidates, float limit, const std::vector<int>& wanted) {
  const std::vector<bool> inside = largest_component(library, candidates.chosen);
  std::vector<Arc> arcs = arcs_of(library, candidates.chosen);
  const std::size_t first_spare = arcs.size();
  std::vector<Transition> spare;
  for (const Transition& transition : candidates.spare)
    if (transition.distance < limit && !(inside[transition.from] && inside[transition.settled()])) {
      spare.push_back(transition);
      // The fourth power prefers two fair joins to one poor one.
      arcs.push_back({transition.from, transition.settled(), square(square(transition.distance))});
    }
  std::vector<float> starts(inside.size());
  std::ranges::transform(inside, starts.begin(), [](bool is_inside) { return is_inside ? 0 : INFINITY; });
  const Paths back = shortest_paths_to(starts, arcs);
  for (Arc& arc : arcs) std::swap(arc.from, arc.to);
  const Paths there = shortest_paths_to(starts, arcs);

  for (const Paths* paths : {&there, &back}) {
    std::vector<bool> done = inside;
    for (int frame : wanted) {
      if (std::isinf(there.cost[frame] + back.cost[frame])) continue;
      while (!done[frame]) {
        done[frame] = true;
        const std::size_t arc = paths->first_arc[frame];
        if (arc >= first_spare) candidates.chosen.push_back(spare[arc - first_spare]);
        frame = paths == &there ? arcs[arc].to : arcs[arc].from;
      }
    }
  }
}

}  // namespace

std::vector<bool> largest_component(const Library& library, std::span<const Transition> transitions) {
  std::vector<std::pair<std::size_t, std::size_t>> ends;
  for (const Arc& arc : arcs_of(library, transitions)) ends.emplace_back(arc.from, arc.to);
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_unsorted_multi_pass, ends.begin(), ends.end(),
                                                   library.size());
  std::vector<int> component(library.size());
  std::vector<int> sizes(boost::strong_components(
      graph, boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, graph))));
  for (const int own : component) ++sizes[own];
  const auto largest = std::ranges::max_element(sizes) - sizes.begin();
  std::vector<bool> inside(component.size());
  for (std::size_t frame = 0; frame < inside.size(); ++frame) inside[frame] = component[frame] == largest;
  return inside;
}

std::vector<Transition> connect(const Library& library, Candidates candidates) {
  std::vector<int> frames(library.size()), peaks;
  std::iota(frames.begin(), frames.end(), 0);
  for (const Action& action : library.actions) peaks.push_back(action.peak);
  if (std::ranges::count(largest_component(library, candidates.chosen), true) == 1)  // No good loop: any will do.
    candidates.chosen.insert(candidates.chosen.end(), candidates.spare.begin(), candidates.spare.end());
  reconnect(library, candidates, INFINITY, peaks);
  reconnect(library, candidates, kWorstForFrames, frames);

  std::vector<Transition>& transitions = candidates.chosen;
  const std::vector<bool> inside = largest_component(library, transitions);
  std::erase_if(transitions, [&](const Transition& one) { return !inside[one.from] || !inside[one.settled()]; });
  const auto ends = [](const Transition& one) { return std::pair(one.from, one.to); };
  std::ranges::stable_sort(transitions, {}, ends);
  transitions.erase(std::ranges::unique(transitions, {}, ends).begin(), transitions.end());
  return std::move(transitions);
}

}  // namespace gambol::detail
