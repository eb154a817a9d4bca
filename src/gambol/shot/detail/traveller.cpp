#include "gambol/shot/detail/traveller.h"

#include <bit>

namespace gambol::detail {
namespace {

constexpr float kLateralWeight = 0.015f;  // Per metre travelled, for each square metre off the guide.
constexpr float kMetreCost = 0.004f;      // What a metre of an untimed route is reckoned to cost.

constexpr float kMissingLabel = 0.1f;    // Per frame.
constexpr float kUnaskedAction = 0.05f;  // Per frame.
constexpr float kUnaskedPeak = 1;
constexpr float kMissedGoal = 20;
constexpr float kLateCost = 0.01f;       // Per frame by which a label can't be reached in time.
constexpr float kTurnEase = 0.02f;       // Square radians that a layer with time to turn in is reckoned to undo.
constexpr float kWanderWeight = 0.003f;  // Per frame and square radian, where there is no guide to keep to.

}  // namespace

Traveller::Traveller(const Tables& tables, const Route& route, const Timetable& timetable, std::uint64_t seed)
    : tables_(tables),
      route_(route),
      timetable_(timetable),
      course_(route),
      goals_(static_cast<int>(route.goals.size())),
      seed_(seed),
      targets_(goals_ + 1) {
  if (!tables.climbing.strides.empty()) footwork_.emplace(tables, route);
  const auto bit = [&](int goal) {
    return goal >= 0 && route.goals[goal].label >= 0 ? std::uint64_t{1} << route.goals[goal].label : 0;
  };
  int last_labelled = -1;
  float heading = route.guide.heading(0);
  for (int index = 0; index <= goals_; ++index) {
    const Timetable::Due& due = timetable.dues[index];
    Target& target = targets_[index];
    target = {course_.leg(index), INFINITY, due.deadline, bit(due.labelled), bit(last_labelled), false,
              due.labelled,       -1,       heading};
    if (index == goals_) break;
    const Goal& goal = route.goals[index];
    if (goal.label >= 0) last_labelled = index;
    if (goal.at || goal.facing) heading = goal.facing.value_or(route.guide.heading(goal.along));
    if (goal.facing && (!goal.at || target.leg.samples_per_metre == 0) && goal.time) target.faced = index;
    if (goal.time)
      target.pass_layer = due.layer - (goal.label >= 0 ? kPeakSlack : 0);
    else if (target.leg.open)
      target.pass_layer = goal.label >= 0 ? 0 : due.deadline;
    else
      target.pass_along = goal.along - (goal.label >= 0 ? 0.3f * target.leg.length + (goal.leap >= 0 ? 1 : 0.3f) : 0);
  }
  bool placed = false;
  for (int index = 0; index <= goals_; ++index) {
    targets_[index].resting = placed && targets_[index].leg.open;
    placed = placed || (index < goals_ && route.goals[index].at);
  }
}

bool Traveller::is_stalled(const State& state) const {
  const Node& node = tables_.nodes[state.frame];
  return !targets_[state.goal].resting && !layer_.timed && layer_.speed > 2 * kStalled && node.speed < 2 * kStalled &&
         !node.in_action && !(footwork_ && footwork_->climbs(state.frame));
}

void Traveller::enter_layer(int layer, float impatience) {
  index_ = layer;
  impatience_ = impatience;
  layer_ = timetable_.layer(layer);
  const int far = layer_.timed ? std::min(kLookAhead, layer_.layers_left) : kLookAhead;
  const Timetable::Layer& later = timetable_.layer(layer + far);
  const auto resting_speed = [&](const Timetable::Layer& on) {
    return on.spanned || !tables_.can_stand() ? on.speed : 0;
  };
  resting_speed_ = resting_speed(layer_);
  far_share_ = static_cast<float>(far) / kLookAhead;
  far_metres_left_ = later.metres_left;
  // A shortfall is shared between stretching the leg and going at another speed for the time that is left.
  schedule_weight_ = 1 / (later.seconds_left / kPaceWeight + layer_.stretch_length);
  const Timetable::Layer& soon = timetable_.layer(layer + kLookAhead);
  cost_to_go_ = tables_.cost_to_go(soon.timed || soon.spanned || !layer_.timed ? soon.speed : layer_.speed);
  resting_cost_to_go_ = layer_.timed ? cost_to_go_ : tables_.cost_to_go(resting_speed(soon));
  const auto to_posture = [&](int label) {
    return tables_.repertoire.is_posture(label) ? tables_.postures.cost_to_go(label, std::rotr(seed_, 7 * label) >> 16)
                                                : nullptr;
  };
  if (layer_.posture >= 0) cost_to_go_ = resting_cost_to_go_ = to_posture(layer_.posture);
  to_coming_posture_ = to_posture(layer_.coming_label);
}

State Traveller::start(int frame) const {
  State state{
      .frame = frame, .heading = route_.guide.heading(0), .height = footwork_ ? route_.profile->at(0).height : 0};
  // The first frame stands for the motion that would have led up to it.
  State under_way = state;
  while (timetable_.dues[under_way.goal].layer == 0 && route_.goals[under_way.goal].label < 0) ++under_way.goal;
  state.cost = frame_cost(under_way, tables_.nodes[frame]) * kLookAhead;
  return state;
}

Traveller::Bearing Traveller::bearing(const State& state) const {
  const Course::Leg& leg = targets_[state.goal].leg;
  const auto [sample, past] = course_.locate(leg, state.along);
  const float psi = state.heading - sample->heading - sample->curvature * past;
  if (leg.open) return {0, 0, 0, 0, 0};
  const float bent_d = sample->d_d * state.drift + sample->d_psi * psi;
  const float bent_psi = std::clamp(sample->psi_d * state.drift + sample->psi_psi * psi, -1.6f, 1.6f);
  const float squared = bent_psi * bent_psi;
  return {1 - squared * (1 / 2.0f - squared / 25), bent_psi * (1 - squared * (1 / 6.0f - squared / 130)),
          psi - bent_psi, 1 / std::clamp(1 - sample->curvature * bent_d, 0.6f, 1.5f),
          kLateralWeight * bent_d * bent_d / kLibraryRate};
}

float Traveller::frame_cost(const State& state, const Node& node) const {
  const Target& target = targets_[state.goal];
  const std::uint64_t asked = node.before_peak || node.peak_of >= 0 ? target.coming_action : target.last_action;
  if (node.in_action) return (node.labels & asked) != 0 ? 0 : kUnaskedAction + (layer_.labels != 0 ? kMissingLabel : 0);
  const float wanted = target.resting ? resting_speed_ : layer_.speed;
  float pace = pace_cost(node.speed, wanted);
  if (footwork_) pace = footwork_->pace_cost(state, static_cast<int>(&node - tables_.nodes.data()), wanted, pace);
  if (layer_.labels == 0 && layer_.posture >= 0) return (node.labels >> layer_.posture & 1) != 0 ? 0 : kPassageCost;
  if (layer_.labels == 0) return pace + node.odd_cost;
  // A style that is asked for is not odd.
  return pace + ((node.labels & layer_.labels) != layer_.labels ? kMissingLabel
                 : layer_.labels >> kJump != 0                  ? 0
                                                                : node.odd_cost);
}

State Traveller::step(const State& from, const Bearing& bearing, int frame, Walk* walk) const {
  const Node& node = tables_.nodes[frame];
  const float forward = node.ahead * bearing.cosine - node.left * bearing.sine;
  State state = from;
  state.frame = frame;
  state.kind = node.kind;
  state.along += forward * bearing.stride;
  state.drift += node.ahead * bearing.sine + node.left * bearing.cosine + bearing.unbent * forward;
  state.heading += node.turn;
  state.cost += frame_cost(from, node) + bearing.lateral_cost * node.speed;
  const Target& target = targets_[from.goal];
  if (footwork_) {
    if (walk != nullptr) walk->travelled.push_back(walk->travelled.back() + state.along - from.along);
    if (!target.leg.open) footwork_->step(from.frame, state, index_, walk != nullptr ? &walk->footfalls : nullptr);
  }
  if (target.leg.open && target.faced < 0) state.cost += kWanderWeight * square(heading_error(state, target.heading));
  if (state.along >= target.pass_along || index_ >= target.pass_layer || node.peak_of >= 0) pass_goals(state, walk);
  return state;
}

float Traveller::heading_error(const State& state, float facing) const { return wrap_angle(state.heading - facing); }

const Leap* Traveller::leap_of(const Goal& goal) const {
  return goal.leap >= 0 ? &route_.profile->leaps[goal.leap] : nullptr;
}

/// Whether the state passes its next goal on this frame. Passing it wrongly because it must is charged here.
bool Traveller::is_due(State& state) const {
  const Target& target = targets_[state.goal];
  const Goal& goal = route_.goals[state.goal];
  const Timetable::Due& due = timetable_.dues[state.goal];
  const bool near = state.along >= target.pass_along || index_ >= target.pass_layer;
  if (goal.label < 0) return near;
  const Node& node = tables_.nodes[state.frame];
  const bool action = (tables_.repertoire.actions >> goal.label & 1) != 0;
  const bool exactly_there = goal.time
                                 ? index_ >= due.layer
                                 : state.along >= goal.along - (node.speed < kStalled ? 0.3f : 0) || target.leg.open;
  const Leap* leap = leap_of(goal);
  const Leap::Way* way = leap != nullptr && node.peak_of >= 0 ? leap->way_by(state.frame) : nullptr;
  if (near && (leap != nullptr ? way != nullptr
               : action        ? node.peak_of == goal.label
                               : exactly_there && (node.labels >> goal.label & 1) != 0)) {
    state.cost += (way != nullptr ? way->cost
                   : action       ? tables_.peak_costs[state.frame]
                                  : 0) +
                  (goal.time ? 1e-3f * static_cast<float>(square(index_ - due.layer)) : 0);
    return true;
  }
  const bool lost =
      index_ >= due.deadline || (!goal.time && state.along > goal.along + 0.3f * target.leg.length + 0.5f);
  if (lost) state.cost += kMissedGoal;
  return lost;
}

/// Pays for the bend and stretch that put the state on its goal, and puts it there.
void Traveller::arrive(State& state) const {
  const Goal& goal = route_.goals[state.goal];
  const Course::Leg& leg = targets_[state.goal].leg;
  float psi_variance = course_.locate(leg, state.along).first->psi_variance;
  if (goal.at && leg.open) {
    state.along = state.drift = 0;
    state.heading = route_.guide.heading(0);
    return;
  }
  if (goal.at) {
    const float spread = leg.arrival_dd + leg.tolerance, pulled = state.drift / spread;
    state.cost += state.drift * pulled;
    state.heading -= leg.arrival_dpsi * pulled;
    state.drift = leg.tolerance * pulled;
    if (leg.samples_per_metre > 0) psi_variance = leg.arrival_psipsi - square(leg.arrival_dpsi) / spread;
    // A plain place with no time is passed on whatever frame suits, so it takes no stretch.
    if (goal.time || goal.label >= 0) {
      float along = goal.along, length = std::max(layer_.timed && goal.time ? layer_.stretch_length : 0, leg.length);
      if (const Leap::Way* way = goal.leap >= 0 ? leap_of(goal)->way_by(state.frame) : nullptr) {
        along = std::clamp(state.along, way->first, way->last);
        state.height += way->shortfall;
      } else if (footwork_ && route_.profile->at(along).tread > 0) {
        length = std::min(length, footwork_->free_length(along));
      }
      state.cost += square(state.along - along) / length;
      state.along = along;
    }
  }
  if (goal.facing) {
    const float error = heading_error(state, *goal.facing);
    state.cost += square(error) / (psi_variance + 3e-3f);
    state.heading -= error;
  }
}

void Traveller::pass_goals(State& state, Walk* walk) const {
  bool peak_unasked = tables_.nodes[state.frame].peak_of >= 0;
  while (state.goal < goals_ && is_due(state)) {
    if (walk != nullptr) walk->passes.push_back({index_, state.along});
    arrive(state);
    if (route_.goals[state.goal++].label < 0) continue;
    peak_unasked = false;
    break;  // One peak answers one constraint.
  }
  if (peak_unasked) state.cost += kUnaskedPeak;
}

/// The drift that the state has, and that its clip is about to add or take away, as the next place will price it.
float Traveller::drift_outlook(const State& state, const Node& node) const {
  const Target& target = targets_[state.goal];
  const auto [sample, past] = course_.locate(target.leg, state.along);
  if (target.faced >= 0) {
    const int layers = timetable_.dues[target.faced].layer - index_;
    const float turn_to_come = node.far_turn * std::min(static_cast<float>(layers) / kLookAhead, 1.0f);
    const float error = heading_error(state, *route_.goals[target.faced].facing - turn_to_come);
    if (target.leg.samples_per_metre == 0)
      return square(error) /
                 (sample->psi_variance + kTurnEase * static_cast<float>(std::max(layers - 2 * kLookAhead, 0))) +
             square(state.drift) * 3;
  }
  if (target.leg.open) return 0;
  const float here = sample->heading + sample->curvature * past, reach = node.far_ahead;
  const auto [far_heading, far_swept] = course_.heading_and_swept(state.along + reach);
  const float turn_gap = node.far_turn - (far_heading - here);
  const float side_gap = node.far_left - (far_swept - sample->swept - here * (past + reach));
  const float psi = state.heading - here + turn_gap, d = state.drift + side_gap - reach * turn_gap;
  return d * (sample->cost_dd * d + sample->cost_dpsi * psi) + sample->cost_psipsi * psi * psi;
}

float Traveller::schedule_outlook(const State& state, const Node& node) const {
  if (!layer_.timed) {
    const float left = std::max(route_.goals.back().along - state.along, 0.0f);
    return kMetreCost * left + impatience_ * std::max(left - node.far_ahead, 0.0f);
  }
  if (layer_.layers_left == 0) return 0;
  const float left = layer_.due_along - state.along;
  const float far = far_share_ * node.far_ahead;
  const float far_left =
      layer_.stair_speed > 0 ? route_.effort(state.along + far, layer_.due_along, layer_.stair_speed) : left - far;
  float cost = schedule_weight_ * square(far_left - far_metres_left_);
  if (layer_.stops_there && !node.in_action)
    cost += square(std::max(tables_.reach[kIdle][state.frame].metres - left, 0.0f)) / layer_.stretch_length;
  return cost;
}

/// `carrying_on` is the cost of keeping up the speed, which an action that is near takes the place of.
float Traveller::label_outlook(const State& state, const Node& node, float carrying_on) const {
  float cost = 0;
  const int labelled = targets_[state.goal].labelled;
  if (to_coming_posture_ != nullptr) {
    // An action that comes first may be the way into the posture, as a fall is.
    const bool acts_first = labelled >= 0 && timetable_.dues[labelled].layer < index_ + layer_.layers_to_label;
    const float frames = acts_first ? 0 : to_coming_posture_[state.frame] / kPassageCost;
    cost += kLateCost * std::max(frames - static_cast<float>(layer_.layers_to_label), 0.0f);
  } else if (layer_.coming_label >= 0 && layer_.layers_to_label < 3 * kLibraryRate) {
    const Reach& reach = tables_.reach[layer_.coming_label][state.frame];
    const auto layers = static_cast<float>(layer_.layers_to_label);
    const float settling = reach.frames > 0 ? 0.5f * static_cast<float>(state.settling) : 0;
    cost +=
        kLateCost * std::max(reach.frames + settling - layers, 0.0f) + reach.cost * (1 - layers / (3 * kLibraryRate));
  }
  if (labelled < 0) return cost + carrying_on;
  const Goal& goal = route_.goals[labelled];
  const Leap* leap = leap_of(goal);
  const std::vector<Reach>& reaches = leap != nullptr ? leap->reach : tables_.reach[goal.label];
  // Until it has settled, a state can only play on.
  const bool committed = node.in_action || reaches[state.frame].frames <= static_cast<float>(state.settling);
  const int forced = committed ? 0 : state.settling;
  const Reach& reach = reaches[state.frame + forced];
  const bool exact = node.before_peak && (node.labels >> goal.label & 1) != 0;
  const auto shortfall = [&](float needed, float left) {
    return exact ? std::abs(needed - left) : std::max(needed - left, 0.0f);
  };
  // While the goal is far off, being near the label now is worth nothing: the way there must still be travelled.
  float spare_seconds = 0, getting_there = reach.cost,
        usually = leap != nullptr ? leap->usual_reach_cost : tables_.usual_reach_costs[goal.label];
  if (goal.at && !course_.leg(labelled).open) {
    const float metres = reach.metres + node.speed * static_cast<float>(forced) / kLibraryRate,
                left = goal.along - state.along;
    cost += square(shortfall(metres, left)) / course_.leg(labelled).length;
    spare_seconds = (left - metres) / std::max(layer_.speed, tables_.repertoire.usual_speed);
  }
  if (goal.time) {
    const float frames = reach.frames + static_cast<float>(forced),
                left = static_cast<float>(timetable_.dues[labelled].layer - index_);
    const float off = shortfall(frames, left);
    cost += 1e-3f * square(std::min<float>(off, kPeakSlack)) + (off > kPeakSlack ? 1 + kLateCost * off : 0);
    if (!goal.at) spare_seconds = (left - frames) / kLibraryRate;
    // One who only waits for the time gains nothing by walking, or by hovering at the action's door.
    if (targets_[state.goal].resting || (layer_.timed && layer_.speed == 0 && layer_.metres_left == 0)) {
      if (node.speed < kStalled) getting_there = std::max(reach.cost - kStallCost * reach.frames, 0.0f);
      usually = getting_there;
    }
  }
  return cost + std::lerp(getting_there, usually + carrying_on, std::clamp(spare_seconds / 2, 0.0f, 1.0f));
}

float Traveller::outlook(const State& state) const {
  const Node& node = tables_.nodes[state.frame];
  const Target& target = targets_[state.goal];
  float carrying_on = (target.resting ? resting_cost_to_go_ : cost_to_go_)[state.frame];
  if (node.in_action && layer_.posture < 0)
    carrying_on = 0;
  else if (node.in_action && (node.labels & (target.coming_action | target.last_action)) == 0)
    carrying_on += kMissedGoal;  // It would look like a short cut to the posture.
  float to_climb = 0;
  if (footwork_) std::tie(to_climb, carrying_on) = footwork_->outlook(state, carrying_on);
  const bool labels_ahead = target.labelled >= 0 || layer_.coming_label >= 0;
  return drift_outlook(state, node) + schedule_outlook(state, node) + to_climb +
         (labels_ahead ? label_outlook(state, node, carrying_on) : carrying_on);
}

}  // namespace gambol::detail
