#include "gambol/shot/detail/tables.h"

#include "gambol/edit/detail/signal.h"
#include "gambol/graph/detail/candidates.h"
#include "gambol/graph/detail/shortest_paths.h"
#include "gambol/tasks/detail/parallel.h"

namespace gambol::detail {
namespace {

constexpr float kSpeedStep = 0.2f;  // Metres per second between tables.
constexpr float kDiscount = 1 - 1 / 45.0f;
constexpr int kSweeps = 8;
constexpr float kMetresPerCost = 25;
constexpr float kFrameCost = 6e-4f;     // So that a short way to a label beats a long one.
constexpr float kGoodClearance = 0.3f;  // Metres. A jump asked for is a jump over something.

}  // namespace

Tables::Tables(const MotionGraph& motion_graph) : graph(motion_graph) {
  make_nodes();
  measure_speeds();
  postures = Postures(graph, repertoire);
  make_reach();
  make_cost_to_go();
}

void Tables::make_nodes() {
  const Library& library = graph.library();
  nodes.resize(library.size());
  for (int frame = 0; frame < library.size(); ++frame) {
    const LibraryFrame& own = library.frames[frame];
    const auto leaving = graph.leaving(frame);
    const bool plays_on = graph.continues(frame) || leaving.empty();
    nodes[frame] = {.left = own.step.move.x(),
                    .ahead = own.step.move.y(),
                    .turn = own.step.turn,
                    .speed = own.speed,
                    .odd_cost = own.in_action ? 0 : kOddCost * own.oddness,
                    .labels = own.labels,
                    .first_edge = static_cast<int>(edges.size()),
                    .edges = static_cast<int>(leaving.size()),
                    .next = plays_on ? std::min(frame + 1, library.size() - 1)
                                     : std::ranges::min(leaving, {}, &Transition::distance).to,
                    .continues = graph.continues(frame),
                    .in_action = own.in_action,
                    .kind = static_cast<std::uint8_t>(
                        own.in_action ? kPaces : static_cast<int>(pace_of(own, library.figure.size)))};
    for (const Transition& transition : leaving) edges.push_back({transition.to, transition_cost(transition)});
    std::sort(edges.begin() + nodes[frame].first_edge, edges.end(),
              [](const Edge& a, const Edge& b) { return std::pair(a.cost, a.to) < std::pair(b.cost, b.to); });
    if (graph.is_node(frame)) starts.push_back(frame);
  }
  for (Edge& edge : edges) edge.kind = nodes[edge.to].kind;
  for (Node& node : nodes) {
    Root root;
    for (int frame = node.next, played = 0; played < kLookAhead; ++played, frame = nodes[frame].next)
      root = after_step(root, library.frames[frame].step);
    node.far_left = root.position.x();
    node.far_ahead = root.position.y();
    node.far_turn = root.heading;
  }
  peak_costs.assign(library.size(), 0);
  for (const Action& action : library.actions) {
    nodes[action.peak].peak_of = action.label;
    for (int frame = action.first; frame < action.peak; ++frame) nodes[frame].before_peak = true;
    repertoire.actions |= std::uint64_t{1} << action.label;
    if (action.label == kJump)
      peak_costs[action.peak] = 2 * std::max(kGoodClearance - action.clearance / library.figure.size, 0.0f);
  }
}

void Tables::measure_speeds() {
  const Library& library = graph.library();
  const auto speeds_of = [&](std::uint64_t labels, float oddest) {
    std::vector<float> plain, all;
    for (const int frame : starts) {
      if ((nodes[frame].labels & labels) == 0) continue;
      all.push_back(nodes[frame].speed);
      if (library.frames[frame].oddness < oddest) plain.push_back(nodes[frame].speed);
    }
    return plain.empty() ? all : plain;
  };
  const std::vector<std::string> present = graph.labels();
  for (std::size_t label = 0; label < library.labels.size(); ++label) {
    const bool kept = std::ranges::count(present, library.labels[label]) > 0;
    repertoire.labels.push_back(kept ? library.labels[label] : "");

    const float speed = percentile(speeds_of(std::uint64_t{1} << label, 0.05f), 0.5f);
    const bool stands = label == kIdle || (label > kJump && speed < kStalled && (repertoire.actions >> label & 1) == 0);
    label_speeds.push_back(stands ? 0 : speed);
    if (stands) repertoire.stands |= std::uint64_t{1} << label;
  }
  const std::vector<float> moving = speeds_of(1 << kWalk | 1 << kRun, 0.5f);
  // A step or two in the middle of a dance is no way to travel.
  const auto travelling = std::ranges::count_if(moving, [](float speed) { return speed > 0.5f; });
  repertoire.top_speed = travelling < kSettleFrames ? 0 : percentile(moving, 0.99f);
  repertoire.usual_speed = std::max(label_speeds[repertoire.labels[kWalk].empty() ? kRun : kWalk], 0.3f);
  slowest_walk = std::min(percentile(speeds_of(1 << kWalk, 0.05f), 0.25f, INFINITY), repertoire.usual_speed);
}

void Tables::make_reach() {
  // Forced frames are arcs too, so that every kept frame has an entry; that they can't branch is left out.
  std::vector<Arc> by_cost, by_cost_with_stalls, by_metres, by_frames;
  const auto add_arc = [&](int from, int first, int last, float cost) {
    // A short cut over a poor transition is seldom taken, so it must not make a label look near.
    float metres = kMetresPerCost * cost, stalls = 0;
    for (int frame = first; frame <= last; ++frame) {
      metres += nodes[frame].speed / kLibraryRate;
      stalls += nodes[frame].speed < kStalled && !nodes[frame].in_action ? kStallCost : 0;
      cost += kFrameCost + nodes[frame].odd_cost;
      // An action may be done from a posture.
      if ((nodes[frame].labels & repertoire.stands) >> kJump != 0) stalls -= nodes[frame].odd_cost;
    }
    by_cost.push_back({from, last, cost});
    by_cost_with_stalls.push_back({from, last, cost + stalls});
    by_metres.push_back({from, last, metres});
    by_frames.push_back({from, last, static_cast<float>(last + 1 - first)});
  };
  const Library& library = graph.library();
  for (int frame = 0; frame + 1 < library.size(); ++frame)
    if (graph.is_node(frame) ? nodes[frame].continues : graph.is_kept(frame)) add_arc(frame, frame + 1, frame + 1, 0);
  for (const Transition& transition : graph.transitions())
    add_arc(transition.from, transition.to, transition.settled(), transition_cost(transition));

  reach.resize(library.labels.size());
  usual_reach_costs.resize(reach.size());
  for_each_in_parallel(reach.size(), [&](std::size_t label) {
    if (repertoire.labels[label].empty()) return;
    const bool action = (repertoire.actions >> label & 1) != 0;
    std::vector<float> ends(nodes.size(), INFINITY), end_costs = ends;
    for (int frame = 0; frame < library.size(); ++frame)
      if (graph.is_kept(frame) &&
          (action ? nodes[frame].peak_of == static_cast<int>(label) : (nodes[frame].labels >> label & 1) != 0)) {
        ends[frame] = 0;
        end_costs[frame] = action ? peak_costs[frame] : 0;
      }
    const Paths cost = shortest_paths_to(end_costs, action ? by_cost_with_stalls : by_cost),
                metres = shortest_paths_to(ends, by_metres), frames = shortest_paths_to(ends, by_frames);
    for (std::size_t frame = 0; frame < nodes.size(); ++frame)
      reach[label].push_back({std::min(cost.cost[frame], 2.0f), std::min(metres.cost[frame], 50.0f),
                              std::min(frames.cost[frame], 900.0f)});
    std::vector<float> from_travel;
    for (const int frame : starts)
      if (nodes[frame].speed > 0.7f * repertoire.usual_speed) from_travel.push_back(reach[label][frame].cost);
    usual_reach_costs[label] = percentile(from_travel, 0.5f);
  });
}

// Value iteration. Sweeping backwards carries values along a whole clip at once, so a few sweeps are enough.
void Tables::make_cost_to_go() {
  cost_to_go_.resize(static_cast<std::size_t>(repertoire.top_speed / kSpeedStep) + 2);
  const float settled_discount = std::pow(kDiscount, static_cast<float>(kSettleFrames));
  for_each_in_parallel(cost_to_go_.size(), [&](std::size_t table) {
    const int count = static_cast<int>(nodes.size());
    std::vector<float> own(count), settling(count), value(count);
    for (int frame = 0; frame < count; ++frame)
      own[frame] = nodes[frame].odd_cost + pace_cost(nodes[frame].speed, kSpeedStep * static_cast<float>(table));
    for (int frame = 0; frame + kSettleFrames <= count; ++frame)
      for (int later = kSettleFrames - 1; later >= 0; --later)
        settling[frame] = own[frame + later] + kDiscount * settling[frame];
    for (int sweep = 0; sweep < kSweeps; ++sweep)
      for (int frame = count - 1; frame >= 0; --frame) {
        const Node& node = nodes[frame];
        float best = node.continues || node.edges == 0 ? own[node.next] + kDiscount * value[node.next] : INFINITY;
        for (const Edge& edge : std::span(edges).subspan(node.first_edge, node.edges))
          best = std::min(best, edge.cost + settling[edge.to] + settled_discount * value[edge.to + kSettleFrames - 1]);
        value[frame] = best;
      }
    cost_to_go_[table] = std::move(value);
  });
}

const float* Tables::cost_to_go(float speed) const {
  return cost_to_go_[std::min<std::size_t>(std::lround(speed / kSpeedStep), cost_to_go_.size() - 1)].data();
}

}  // namespace gambol::detail
