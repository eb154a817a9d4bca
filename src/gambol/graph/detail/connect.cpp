#include "gambol/graph/detail/connect.h"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <numeric>

#include "gambol/graph/detail/shortest_paths.h"

namespace gambol::detail {
namespace {

constexpr float kWorstForFrames = 0.16f;  // Metres. An action is worth a worse join than some more frames of walking.

/// The part of a library that is being joined up.
struct Scope {
  const Library& library;
  bool level;     ///< Whether uneven ground is left out.
  int home = -1;  ///< A frame of the component that is wanted, or -1 for the largest.

  [[nodiscard]] bool has(int frame) const {
    return library.frames[frame].usable && !(level && library.frames[frame].uneven);
  }
  [[nodiscard]] bool has(const Transition& transition) const { return !level || is_level(library, transition); }
  [[nodiscard]] bool plays_on(int frame) const {
    return frame + 1 < library.size() && has(frame) && has(frame + 1) &&
           library.frames[frame].clip == library.frames[frame + 1].clip;
  }
};

/// Playing on, then `transitions`, all at no cost. A transition leads to the frame on which it has settled.
std::vector<Arc> arcs_of(const Scope& scope, std::span<const Transition> transitions) {
  std::vector<Arc> arcs;
  for (int frame = 0; frame < scope.library.size(); ++frame)
    if (scope.plays_on(frame)) arcs.push_back({frame, frame + 1, 0});
  for (const Transition& transition : transitions)
    if (scope.has(transition)) arcs.push_back({transition.from, transition.settled(), 0});
  return arcs;
}

std::vector<Arc> reversed(std::vector<Arc> arcs) {
  for (Arc& arc : arcs) std::swap(arc.from, arc.to);
  return arcs;
}

Paths paths_to(const std::vector<bool>& ends, std::span<const Arc> arcs) {
  std::vector<float> costs(ends.size());
  std::ranges::transform(ends, costs.begin(), [](bool is_end) { return is_end ? 0 : INFINITY; });
  return shortest_paths_to(std::move(costs), arcs);
}

/// A strongly connected component. It is all false where nothing loops.
std::vector<bool> component_of(const Scope& scope, std::span<const Transition> transitions) {
  std::vector<std::pair<std::size_t, std::size_t>> ends;
  for (const Arc& arc : arcs_of(scope, transitions)) ends.emplace_back(arc.from, arc.to);
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_unsorted_multi_pass, ends.begin(), ends.end(),
                                                   scope.library.size());
  std::vector<int> component(scope.library.size());
  std::vector<int> sizes(boost::strong_components(
      graph, boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, graph))));
  for (const int own : component) ++sizes[own];
  const auto wanted = scope.home >= 0 ? component[scope.home] : std::ranges::max_element(sizes) - sizes.begin();
  std::vector<bool> inside(component.size());
  for (std::size_t frame = 0; frame < inside.size(); ++frame)
    inside[frame] = component[frame] == wanted && sizes[wanted] > 1;
  return inside;
}

int first_of(const std::vector<bool>& inside) {
  const auto found = std::ranges::find(inside, true);
  return found == inside.end() ? -1 : static_cast<int>(found - inside.begin());
}

/// Where the user's labels that are nowhere `inside` show: an action at its peak. A jump is always followed by more.
std::vector<int> stranded_labels(const Scope& scope, const std::vector<bool>& inside) {
  const Library& library = scope.library;
  std::vector<int> showing;
  for (int frame = 0; frame < library.size(); ++frame)
    if (!library.frames[frame].in_action) showing.push_back(frame);
  for (const Action& action : library.actions) showing.push_back(action.peak);
  std::uint64_t had = (1 << (kJump + 1)) - 1;
  for (const int frame : showing) had |= inside[frame] ? library.frames[frame].labels : 0;
  std::erase_if(showing, [&](int frame) { return !scope.has(frame) || (library.frames[frame].labels & ~had) == 0; });
  return showing;
}

/// `inside`, with the ways from there to stranded labels, and what follows those in their clips.
std::vector<bool> with_endings(const Scope& scope, std::span<const Transition> transitions, std::vector<bool> inside) {
  const std::vector<int> stranded = stranded_labels(scope, inside);
  if (stranded.empty()) return inside;
  std::vector<bool> endings(inside.size());
  for (int frame : stranded)
    for (; !endings[frame]; frame += scope.plays_on(frame) ? 1 : 0) endings[frame] = true;
  const std::vector<Arc> arcs = arcs_of(scope, transitions);
  const Paths onwards = paths_to(endings, arcs), there = paths_to(inside, reversed(arcs));
  for (std::size_t frame = 0; frame < inside.size(); ++frame)
    if (std::isfinite(onwards.cost[frame] + there.cost[frame])) inside[frame] = true;
  return inside;
}

enum class Trip { Round, OneWay };

/// Adds the spare transitions under `limit` that make the cheapest trip from the component to each of `wanted`.
void reconnect(const Scope& scope, Candidates& candidates, float limit, const std::vector<int>& wanted, Trip trip) {
  if (wanted.empty()) return;
  const std::vector<bool> inside = component_of(scope, candidates.chosen);
  std::vector<Arc> arcs = arcs_of(scope, candidates.chosen);
  const std::size_t first_spare = arcs.size();
  std::vector<Transition> spare;
  for (const Transition& transition : candidates.spare)
    if (scope.has(transition) && transition.distance < limit &&
        !(inside[transition.from] && inside[transition.settled()])) {
      spare.push_back(transition);
      // The fourth power prefers two fair joins to one poor one.
      arcs.push_back({transition.from, transition.settled(), square(square(transition.distance))});
    }
  const Paths back = paths_to(inside, arcs), there = paths_to(inside, reversed(arcs));

  for (const Paths* paths : {&there, &back}) {
    std::vector<bool> done = inside;
    for (int frame : wanted) {
      if (std::isinf(there.cost[frame] + (trip == Trip::Round ? back.cost[frame] : paths->cost[frame]))) continue;
      while (!done[frame]) {
        done[frame] = true;
        const std::size_t arc = paths->first_arc[frame];
        if (arc >= first_spare) candidates.chosen.push_back(spare[arc - first_spare]);
        frame = paths == &there ? arcs[arc].from : arcs[arc].to;
      }
    }
  }
}

void join_up(const Scope& scope, Candidates& candidates) {
  const Library& library = scope.library;
  std::vector<int> frames(library.size()), precious;
  std::iota(frames.begin(), frames.end(), 0);
  for (const Action& action : library.actions) precious.push_back(action.peak);
  for (const int frame : frames)
    if (const Slope slope = slope_of(library.frames[frame], library.figure.size);
        !scope.level && (slope == Slope::Up || slope == Slope::Down))
      precious.push_back(frame);
  if (first_of(component_of(scope, candidates.chosen)) < 0)  // No good loop: any will do.
    std::ranges::copy_if(candidates.spare, std::back_inserter(candidates.chosen),
                         [&](const Transition& one) { return scope.has(one); });
  reconnect(scope, candidates, INFINITY, precious, Trip::Round);
  reconnect(scope, candidates, kWorstForFrames, frames, Trip::Round);
  // A label is worth a poor join too, and failing that, one with no way back.
  for (const Trip trip : {Trip::Round, Trip::OneWay})
    reconnect(scope, candidates, INFINITY, stranded_labels(scope, component_of(scope, candidates.chosen)), trip);
}

}  // namespace

Nodes find_nodes(const Library& library, std::span<const Transition> transitions) {
  const Scope level{library, true};
  const std::vector<bool> loops = component_of(level, transitions);
  Nodes nodes{with_endings(level, transitions, loops)};
  nodes.all = nodes.level;
  if (std::ranges::none_of(library.frames, &LibraryFrame::uneven)) return nodes;
  const Scope all{library, false, first_of(loops)};
  nodes.all = with_endings(all, transitions, component_of(all, transitions));
  for (int frame = 0; frame < library.size(); ++frame) nodes.all[frame] = nodes.all[frame] || nodes.level[frame];
  return nodes;
}

std::vector<Transition> connect(const Library& library, Candidates candidates) {
  const Scope level{library, true};
  join_up(level, candidates);
  if (std::ranges::any_of(library.frames, &LibraryFrame::uneven))
    join_up({library, false, first_of(component_of(level, candidates.chosen))}, candidates);

  std::vector<Transition>& transitions = candidates.chosen;
  const std::vector<bool> inside = find_nodes(library, transitions).all;
  std::erase_if(transitions, [&](const Transition& one) { return !inside[one.from] || !inside[one.settled()]; });
  const auto ends = [](const Transition& one) { return std::pair(one.from, one.to); };
  std::ranges::stable_sort(transitions, {}, ends);
  transitions.erase(std::ranges::unique(transitions, {}, ends).begin(), transitions.end());
  return std::move(transitions);
}

}  // namespace gambol::detail
