#pragma once

#include "gambol/shot/detail/course.h"
#include "gambol/shot/detail/footwork.h"

namespace gambol::detail {

/// Moves states from layer to layer along a route and prices them. The beam search decides which to keep.
class Traveller {
 public:
  /// How the bent path lies at a state, which all its children share.
  struct Bearing {
    float cosine, sine, unbent, stride, lateral_cost;
  };

  Traveller(const Tables& tables, const Route& route, const Timetable& timetable, std::uint64_t seed);

  /// Must be called before the states of a layer are made. `impatience` is 0 unless the best state has long been
  /// standing where it should travel; it then makes setting out look better than it is.
  void enter_layer(int layer, float impatience = 0);
  [[nodiscard]] bool is_stalled(const State& state) const;

  [[nodiscard]] State start(int frame) const;
  [[nodiscard]] Bearing bearing(const State& state) const;
  /// The state after showing `frame`, with its cost but no rank. `walk`, if given, gets the goals that it passes and
  /// the feet that it puts down.
  [[nodiscard]] State step(const State& from, const Bearing& bearing, int frame, Walk* walk = nullptr) const;
  void pass_goals(State& state, Walk* walk) const;
  /// What is likely still to be paid. It is never negative.
  [[nodiscard]] float outlook(const State& state) const;

  /// No more than the outlook of a state that steps to `frame`.
  [[nodiscard]] float least_outlook(const State& from, int frame) const {
    return targets_[from.goal].labelled >= 0 || footwork_ ? 0
                                                          : std::min(cost_to_go_[frame], resting_cost_to_go_[frame]);
  }

  [[nodiscard]] bool is_done(const State& state) const { return state.goal == goals_; }

 private:
  /// What the inner loop needs of a goal.
  struct Target {
    Course::Leg leg;
    float pass_along;                          ///< It is looked at when a state is this far,
    int pass_layer;                            ///< or on this layer.
    std::uint64_t coming_action, last_action;  ///< As label bits.
    bool resting;                              ///< There is nowhere left to go.
    int labelled, faced;
    float heading;  ///< To keep to, where there is no guide.
  };

  [[nodiscard]] float frame_cost(const State& state, const Node& node) const;
  [[nodiscard]] const Leap* leap_of(const Goal& goal) const;
  [[nodiscard]] bool is_due(State& state) const;
  void arrive(State& state) const;
  [[nodiscard]] float heading_error(const State& state, float facing) const;
  [[nodiscard]] float drift_outlook(const State& state, const Node& node) const;
  [[nodiscard]] float schedule_outlook(const State& state, const Node& node) const;
  [[nodiscard]] float label_outlook(const State& state, const Node& node, float carrying_on) const;

  const Tables& tables_;
  const Route& route_;
  const Timetable& timetable_;
  Course course_;
  std::optional<Footwork> footwork_;  ///< On uneven ground.
  int goals_;
  std::uint64_t seed_;
  std::vector<Target> targets_;

  int index_ = 0;
  Timetable::Layer layer_;
  float impatience_ = 0, resting_speed_ = 0, far_share_ = 1, far_metres_left_ = 0, schedule_weight_ = 0;
  const float *cost_to_go_ = nullptr, *resting_cost_to_go_ = nullptr;
  const float* to_coming_posture_ = nullptr;
};

}  // namespace gambol::detail
