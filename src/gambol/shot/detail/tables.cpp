#include "gambol/shot/detail/tables.h"

#include "gambol/edit/detail/signal.h"
#include "gambol/tasks/detail/parallel.h"

namespace gambol::detail {
namespace {

constexpr float kSpeedStep = 0.2f;  // Metres per second between tables.
constexpr float kDiscount = 1 - 1 / 45.0f;
constexpr int kSweeps = 8;
constexpr float kMetresPerCost = 25;
constexpr float kFrameCost = 6e-4f;        // So that a short way to a label beats a long one.
constexpr float kMisplacedJump = 1.5f;     // For one that climbs or drops, where the ground has no leap.
constexpr float kEndingCost = 1;           // Of getting to where nothing can follow.
constexpr float kUnevenFrameCost = 2e-3f;  // At any speed: the ground sets the pace.
constexpr float kGoodClearance = 0.3f;     // Metres. A jump asked for is a jump over something.

}  // namespace

Tables::Tables(const MotionGraph& motion_graph, Terrain terrain) : graph(motion_graph), terrain_(terrain) {
  if (terrain == Terrain::Uneven) climbing = Climbing(graph);
  keep_frames();
  make_nodes();
  measure_speeds();
  postures = Postures(graph, repertoire);
  make_arcs();
  make_reach();
  make_cost_to_go();
}

const Tables& Tables::uneven() const {
  if (terrain_ == Terrain::Uneven) return *this;
  std::call_once(uneven_made_, [&] { uneven_ = std::make_unique<const Tables>(graph, Terrain::Uneven); });
  return *uneven_;
}

void Tables::keep_frames() {
  const Library& library = graph.library();
  is_node_.resize(library.size());
  bool level = true;
  for (int frame = 0; frame < library.size(); ++frame) {
    is_node_[frame] = terrain_ == Terrain::Level ? graph.is_level_node(frame) : graph.is_node(frame);
    level = level && !(is_node_[frame] && library.frames[frame].uneven);
  }
  is_kept_ = is_node_;
  for (const Transition& transition : graph.transitions()) {
    if (!is_node_[transition.from] || !is_node_[transition.settled()] || (level && !is_level(library, transition)))
      continue;
    transitions_.push_back(transition);
    std::fill_n(is_kept_.begin() + transition.to, kSettleFrames, true);
  }
}

void Tables::make_nodes() {
  const Library& library = graph.library();
  nodes.resize(library.size());
  for (int frame = 0; frame < library.size(); ++frame) {
    const LibraryFrame& own = library.frames[frame];
    const auto leaving = std::ranges::equal_range(transitions_, frame, {}, &Transition::from);
    const bool continues = graph.continues(frame) && is_node_[frame + 1];
    const bool ends = is_node_[frame] && !continues && leaving.empty();
    const bool plays_on = continues || leaving.empty();
    nodes[frame] = {.left = own.step.move.x(),
                    .ahead = own.step.move.y(),
                    .turn = own.step.turn,
                    .speed = own.speed,
                    .odd_cost = own.in_action ? 0 : kOddCost * own.oddness,
                    .labels = own.labels,
                    .first_edge = static_cast<int>(edges.size()),
                    .edges = static_cast<int>(leaving.size()),
                    .next = plays_on ? std::min(ends ? frame : frame + 1, library.size() - 1)
                                     : std::ranges::min(leaving, {}, &Transition::distance).to,
                    .continues = continues,
                    .in_action = own.in_action,
                    .kind = static_cast<std::uint8_t>(
                        own.in_action || own.uneven ? kPaces : static_cast<int>(pace_of(own, library.figure.size)))};
    for (const Transition& transition : leaving) edges.push_back({transition.to, transition_cost(transition)});
    std::sort(edges.begin() + nodes[frame].first_edge, edges.end(),
              [](const Edge& a, const Edge& b) { return std::pair(a.cost, a.to) < std::pair(b.cost, b.to); });
    if (is_node_[frame]) starts.push_back(frame);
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
  for (const Jump& jump : climbing.jumps)
    if (std::abs(jump.rise) > 0.2f * library.figure.size) peak_costs[jump.peak] += kMisplacedJump;
}

void Tables::measure_speeds() {
  const Library& library = graph.library();
  const auto speeds_of = [&](std::uint64_t labels, float oddest) {
    std::vector<float> plain, all;
    for (const int frame : starts) {
      if ((nodes[frame].labels & labels) == 0) continue;
      all.push_back(nodes[frame].speed);
      if (library.frames[frame].oddness < oddest && !library.frames[frame].uneven) plain.push_back(nodes[frame].speed);
    }
    return plain.empty() ? all : plain;
  };
  std::uint64_t present = 0;
  for (int frame = 0; frame < library.size(); ++frame)
    if (is_kept_[frame] && (!nodes[frame].in_action || nodes[frame].peak_of >= 0)) present |= nodes[frame].labels;
  const std::vector<std::string> anywhere = graph.labels();
  for (std::size_t label = 0; label < library.labels.size(); ++label) {
    const bool kept = (present >> label & 1) != 0;
    if (!kept && std::ranges::count(anywhere, library.labels[label]) > 0)
      repertoire.off_level.push_back(library.labels[label]);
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

void Tables::make_arcs() {
  // Forced frames are arcs too, so that every kept frame has an entry; that they can't branch is left out.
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
    by_cost_.push_back({from, last, cost});
    by_cost_with_stalls_.push_back({from, last, cost + stalls});
    by_metres_.push_back({from, last, metres});
    by_frames_.push_back({from, last, static_cast<float>(last + 1 - first)});
  };
  const Library& library = graph.library();
  for (int frame = 0; frame + 1 < library.size(); ++frame)
    if (is_node_[frame] ? nodes[frame].continues : is_kept_[frame]) add_arc(frame, frame + 1, frame + 1, 0);
  for (const Transition& transition : transitions_)
    add_arc(transition.from, transition.to, transition.settled(), transition_cost(transition));
}

std::vector<Reach> Tables::reach_to(std::span<const End> ends, bool action) const {
  std::vector<float> costs(nodes.size(), INFINITY), metres = costs, frames = costs;
  for (const End& end : ends) {
    costs[end.frame] = end.cost;
    metres[end.frame] = end.metres;
    frames[end.frame] = 0;
  }
  costs = shortest_paths_to(std::move(costs), action ? by_cost_with_stalls_ : by_cost_).cost;
  metres = shortest_paths_to(std::move(metres), by_metres_).cost;
  frames = shortest_paths_to(std::move(frames), by_frames_).cost;
  std::vector<Reach> to(nodes.size());
  for (std::size_t frame = 0; frame < nodes.size(); ++frame)
    to[frame] = {std::min(costs[frame], 2.0f), std::min(metres[frame], 50.0f), std::min(frames[frame], 900.0f)};
  return to;
}

float Tables::usual_cost(std::span<const Reach> to) const {
  std::vector<float> from_travel;
  for (const int frame : starts)
    if (nodes[frame].speed > 0.7f * repertoire.usual_speed) from_travel.push_back(to[frame].cost);
  return percentile(from_travel, 0.5f);
}

void Tables::make_reach() {
  const auto ends_where = [&](auto holds) {
    std::vector<End> ends;
    for (int frame = 0; frame < std::ssize(nodes); ++frame)
      if (is_kept_[frame] && holds(frame)) ends.push_back({frame});
    return ends;
  };
  reach.resize(repertoire.labels.size());
  usual_reach_costs.resize(reach.size());
  for_each_in_parallel(reach.size(), [&](std::size_t label) {
    if (repertoire.labels[label].empty()) return;
    const bool action = (repertoire.actions >> label & 1) != 0;
    std::vector<End> ends = ends_where([&](int frame) {
      return action ? nodes[frame].peak_of == static_cast<int>(label) : (nodes[frame].labels >> label & 1) != 0;
    });
    for (End& end : ends) end.cost = action ? peak_costs[end.frame] : 0;
    reach[label] = reach_to(ends, action);
    usual_reach_costs[label] = usual_cost(reach[label]);
  });
  for (const int way : {kUp, kDown}) {
    if (climbing.stair_seconds[way] == 0) continue;
    const Slope slope = way == kUp ? Slope::Up : Slope::Down;
    climb_reach[way] = reach_to(ends_where([&](int frame) { return climbing.strides[frame].slope == slope; }), false);
    usual_climb_costs[way] = usual_cost(climb_reach[way]);
  }
}

// Value iteration. Sweeping backwards carries values along a whole clip at once, so a few sweeps are enough.
void Tables::make_cost_to_go() {
  cost_to_go_.resize(static_cast<std::size_t>(repertoire.top_speed / kSpeedStep) + 2);
  const float settled_discount = std::pow(kDiscount, static_cast<float>(kSettleFrames));
  for_each_in_parallel(cost_to_go_.size(), [&](std::size_t table) {
    const int count = static_cast<int>(nodes.size());
    std::vector<float> own(count), settling(count), value(count);
    for (int frame = 0; frame < count; ++frame)
      own[frame] =
          nodes[frame].odd_cost + (terrain_ == Terrain::Uneven && climbing.strides[frame].uneven()
                                       ? kUnevenFrameCost * (table == 0 ? 5 : 1)
                                       : pace_cost(nodes[frame].speed, kSpeedStep * static_cast<float>(table)));
    for (int frame = 0; frame + kSettleFrames <= count; ++frame)
      for (int later = kSettleFrames - 1; later >= 0; --later)
        settling[frame] = own[frame + later] + kDiscount * settling[frame];
    for (int sweep = 0; sweep < kSweeps; ++sweep)
      for (int frame = count - 1; frame >= 0; --frame) {
        const Node& node = nodes[frame];
        float best = node.continues || node.edges == 0 ? own[node.next] + kDiscount * value[node.next] : INFINITY;
        for (const Edge& edge : std::span(edges).subspan(node.first_edge, node.edges))
          best = std::min(best, edge.cost + settling[edge.to] + settled_discount * value[edge.to + kSettleFrames - 1]);
        value[frame] = node.next == frame && node.edges == 0 ? kEndingCost : best;
      }
    cost_to_go_[table] = std::move(value);
  });
}

const float* Tables::cost_to_go(float speed) const {
  return cost_to_go_[std::min<std::size_t>(std::lround(speed / kSpeedStep), cost_to_go_.size() - 1)].data();
}

}  // namespace gambol::detail
