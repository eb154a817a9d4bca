#pragma once

#include <mutex>

#include "gambol/graph/detail/shortest_paths.h"
#include "gambol/shot/detail/climbing.h"
#include "gambol/shot/detail/postures.h"
#include "gambol/shot/detail/route.h"

namespace gambol::detail {

// Costs are in the deformer's units: 0.01 is a metre stretched by a tenth.

inline constexpr float kPaceWeight = 0.04f;  ///< Per second, for each (m/s)^2 off the speed wanted.
inline constexpr float kOddCost = 0.02f;     ///< Per frame of motion that nobody asked for.

/// Per frame slower than kStalled m/s while there is somewhere to go. Waiting puts off whatever cost the outlook is
/// blind to, and would win for ever if it were cheap.
inline constexpr float kStallCost = 0.005f;
inline constexpr float kStalled = 0.25f;
inline constexpr int kLookAhead = 15;  ///< Frames.

/// Of one frame.
inline float pace_cost(float speed, float wanted) {
  return kPaceWeight / kLibraryRate * square(speed - wanted) +
         (wanted > 2 * kStalled && speed < kStalled ? kStallCost : 0);
}

inline float transition_cost(const Transition& transition) {
  return 0.0022f * (0.5f + square(transition.distance / 0.06f));
}

/// What a search reads of one library frame, in one cache line.
struct alignas(64) Node {
  float left, ahead, turn;  ///< The step to it.
  float speed;
  float odd_cost;
  float far_left, far_ahead, far_turn;  ///< Where it is kLookAhead frames on, if it is left to play.
  std::uint64_t labels;
  int first_edge, edges;
  int next;          ///< The frame after it, if it is left to play. Itself at the end of an ending.
  int peak_of = -1;  ///< The label of the action that peaks on it.
  bool continues;
  bool in_action;
  bool before_peak = false;  ///< In an action, so the way to its peak is settled.
  std::uint8_t kind;         ///< Its Pace, or kPaces in an action and on uneven ground.
};

struct Edge {
  int to;
  float cost;
  int kind;  ///< Of the node `to`.
};

/// What it takes to get from a frame to a label: to an action's peak, or to any frame of a gait or style.
/// Each is a least value on its own.
struct Reach {
  float cost, metres, frames;
};

/// All that is worked out once for a graph, so that a search can tell where a frame leads without going there.
class Tables {
 public:
  enum class Terrain { Level, Uneven };

  /// A frame that a way may end on, with what is added for ending there.
  struct End {
    int frame = 0;
    float cost = 0, metres = 0;
  };

  /// On a level floor, the frames of stairs and the like are left out as if they had never been captured.
  explicit Tables(const MotionGraph& graph, Terrain terrain = Terrain::Level);

  /// The same graph's tables for uneven ground, made when they are first asked for.
  [[nodiscard]] const Tables& uneven() const;

  const MotionGraph& graph;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<int> starts;                ///< The graph's nodes.
  std::vector<std::vector<Reach>> reach;  ///< By label and frame. Empty for a label that can't be had.
  std::vector<float> label_speeds;
  std::vector<float> usual_reach_costs;  ///< By label: from an ordinary frame of travel.
  std::vector<float> peak_costs;         ///< By frame: what it costs to answer a constraint with this peak.
  Repertoire repertoire;
  Postures postures;
  float slowest_walk = 0;
  // For uneven ground only.
  Climbing climbing;
  std::array<std::vector<Reach>, 2> climb_reach;  ///< By way and frame.
  std::array<float, 2> usual_climb_costs{};

  /// By frame: what it takes to get to one of `ends`. Standing on the way to an action costs extra.
  [[nodiscard]] std::vector<Reach> reach_to(std::span<const End> ends, bool action) const;
  /// From an ordinary frame of travel.
  [[nodiscard]] float usual_cost(std::span<const Reach> to) const;

  [[nodiscard]] bool can_stand() const { return !reach[kIdle].empty(); }
  /// By frame: what it costs, over the next second or two, to go on at `speed` from there.
  [[nodiscard]] const float* cost_to_go(float speed) const;

 private:
  void keep_frames();
  void make_nodes();
  void make_arcs();
  void measure_speeds();
  void make_reach();
  void make_cost_to_go();

  Terrain terrain_;
  std::vector<bool> is_node_, is_kept_;
  std::vector<Transition> transitions_;
  std::vector<Arc> by_cost_, by_cost_with_stalls_, by_metres_, by_frames_;
  std::vector<std::vector<float>> cost_to_go_;
  mutable std::once_flag uneven_made_;
  mutable std::unique_ptr<const Tables> uneven_;
};

}  // namespace gambol::detail
