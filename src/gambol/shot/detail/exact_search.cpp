#include "gambol/edit/detail/deformer.h"
#include "gambol/shot/detail/search.h"

namespace gambol::detail {
namespace {

constexpr long kStepsPerWindow =
    20'000'000;                             // A dense graph has no end of near ties; past this the best so far stands.
constexpr float kPathWeight = 0.5f;         // Per second and square metre off the guide.
constexpr float kExactGuidePull = 1;        // Per metre travelled and square metre, for the cost by deformation.
constexpr float kExactMissingLabel = 0.1f;  // Per frame.
constexpr float kExactUnaskedPeak = 5;
constexpr float kPaceStress = 5;  // With no time to keep, standing on the guide would cost nothing.
constexpr float kExactMissedGoal = 20;
constexpr float kPeakReach = 1;  // Metres from its place within which a peak answers a constraint.
constexpr float kCostPerMetre = 50;

/// A walk so far. Its cost never falls, which is what lets a branch be cut.
struct Branch {
  int frame = 0, layer = 0, goal = 0, settling = 0;
  float cost = 0, along = 0;
  Root root;  ///< By deformation, the position is (metres left of the guide, metres ahead of the timetable).
  float dd = 1e-4f, dpsi = 0, psipsi = 0.05f, lag_variance = 0;
};

struct Cut {
  int layer, to;
};

class BranchAndBound {
 public:
  BranchAndBound(const Tables& tables, const Route& route, const Timetable& timetable, bool by_deformation)
      : tables_(tables), route_(route), timetable_(timetable), by_deformation_(by_deformation) {
    for (int index = 0; index <= static_cast<int>((route.goals.back().along + 3) * kCostPerMetre); ++index) {
      const float along = static_cast<float>(index) / kCostPerMetre;
      guide_.push_back({route.guide.position(along), route.guide.heading(along)});
    }
    first_place_ = static_cast<int>(
        std::ranges::find_if(route.goals, [](const Goal& goal) { return goal.at.has_value(); }) - route.goals.begin());
    last_place_ = static_cast<int>(std::ranges::find_if(route.goals.rbegin(), route.goals.rend(),
                                                        [](const Goal& goal) { return goal.at.has_value(); })
                                       .base() -
                                   route.goals.begin()) -
                  1;
  }

  Walk search(int window, const Monitor& monitor) {
    Walk walk;
    Branch branch{.frame = best_start()};
    pass_goals(branch, &walk.passes);
    walk.frames = {branch.frame};
    while (!is_done(branch) && branch.layer < timetable_.most_layers) {
      monitor.progress("searching", 0);
      window_end_ = branch.layer + window;
      best_cost_ = INFINITY;
      steps_ = 0;
      explore(branch);
      if (std::isinf(best_cost_)) break;  // It is in an ending, which no window outlasts.
      walk.cut_short = walk.cut_short || steps_ >= kStepsPerWindow;
      const int keep_to = best_is_done_ ? window_end_ : branch.layer + std::max(2 * window / 3, 1);
      for (auto cut = best_cuts_.begin(); branch.layer < keep_to && !is_done(branch);
           walk.frames.push_back(branch.frame)) {
        const bool cuts = cut != best_cuts_.end() && cut->layer == branch.layer;
        step(branch, cuts ? (cut++)->to : branch.frame + 1, &walk.passes);
      }
    }
    return walk;
  }

 private:
  [[nodiscard]] bool is_done(const Branch& branch) const {
    return branch.goal == std::ssize(route_.goals) && branch.layer + 1 >= timetable_.least_layers;
  }
  [[nodiscard]] const Root& guide_at(float along) const {
    return guide_[std::clamp<std::size_t>(static_cast<std::size_t>(std::max(along * kCostPerMetre + 0.5f, 0.0f)), 0,
                                          guide_.size() - 1)];
  }

  /// The paper starts from a given node: this is the one that best suits the opening speed and label.
  [[nodiscard]] int best_start() const {
    const Timetable::Layer& layer = timetable_.layer(1);
    const float* cost_to_go = tables_.cost_to_go(layer.speed);
    return std::ranges::min(tables_.starts, {}, [&](int frame) {
      const Node& node = tables_.nodes[frame];
      return cost_to_go[frame] + 0.1f * (square(node.far_turn) + square(node.speed - layer.speed)) +
             (node.in_action || (node.labels & layer.labels) != layer.labels ? 1.0f : 0.0f);
    });
  }

  /// Charged at a window's end, where the paper charges nothing and so walks past actions whose run-up is longer than
  /// what it can see: for being too near a labelled place to get into its action in time.
  [[nodiscard]] float left_undone(const Branch& branch) const {
    const int labelled = timetable_.dues[branch.goal].labelled;
    if (labelled < 0 || !route_.goals[labelled].at || route_.goals[labelled].time) return 0;
    const Goal& goal = route_.goals[labelled];
    const Reach& reach = tables_.reach[goal.label][branch.frame];
    const float left = goal.along - branch.along;
    return square(std::max(reach.metres - left, 0.0f)) +
           kExactMissingLabel * std::max(reach.frames - left / tables_.repertoire.usual_speed * kLibraryRate, 0.0f) /
               10;
  }

  void explore(Branch branch) {
    struct Child {
      float promise;
      Branch branch;
      Cut cut;
    };
    const Branch start = branch;
    const auto ended = [&](const Branch& one) { return one.layer >= window_end_ || is_done(one); };
    std::vector<Child> children;
    bool alive = true;
    while (alive && !ended(branch)) {
      const Node& node = tables_.nodes[branch.frame];
      for (const Edge& edge : std::span(tables_.edges).subspan(node.first_edge, branch.settling > 0 ? 0 : node.edges)) {
        Branch child = branch;

        step(child, edge.to);
        while (child.settling > 0 && child.cost < best_cost_ && !ended(child)) step(child, child.frame + 1);
        if (child.cost < best_cost_)
          children.push_back({(child.cost - start.cost) / static_cast<float>(child.layer - start.layer),
                              child,
                              {branch.layer, edge.to}});
      }
      alive = branch.settling > 0 || node.continues;
      if (alive) step(branch, branch.frame + 1);
      alive = alive && branch.cost < best_cost_;
    }
    if (alive && branch.cost + left_undone(branch) < best_cost_) {
      best_cost_ = branch.cost + left_undone(branch);
      best_cuts_ = cuts_;
      best_is_done_ = is_done(branch);
    }
    // The most promising first, so that a good bound is found early.
    std::ranges::stable_sort(children, {}, &Child::promise);
    for (const Child& child : children) {
      if (child.branch.cost >= best_cost_ || (steps_ >= kStepsPerWindow && std::isfinite(best_cost_))) continue;
      cuts_.push_back(child.cut);
      explore(child.branch);
      cuts_.pop_back();
    }
  }

  void step(Branch& branch, int frame, std::vector<Walk::Pass>* passes = nullptr) {
    ++steps_;
    const Node& node = tables_.nodes[frame];
    branch.settling = frame == branch.frame + 1 ? std::max(branch.settling - 1, 0) : kSettleFrames - 1;
    branch.frame = frame;
    const Timetable::Layer& layer = timetable_.layer(++branch.layer);
    const bool guided = branch.goal > first_place_ && branch.goal <= last_place_;
    const float before = branch.along;
    if (guided) branch.along = layer.timed ? layer.due_along - layer.metres_left : before + std::max(node.ahead, 0.0f);
    if (guided) by_deformation_ ? deform(branch, node, before) : follow(branch, node);

    const int labelled = timetable_.dues[branch.goal].labelled;
    const auto asks_for = [&](int goal) {
      return goal >= 0 && route_.goals[goal].label >= 0 && (node.labels >> route_.goals[goal].label & 1) != 0;
    };
    const float speed = branch.goal > last_place_ && !layer.spanned && tables_.can_stand() ? 0 : layer.speed;
    if (node.in_action)
      branch.cost += asks_for(labelled) || (asks_for(branch.goal - 1) && !node.before_peak) ? 0 : kExactMissingLabel;
    else
      branch.cost += node.odd_cost + ((node.labels & layer.labels) != layer.labels ? kExactMissingLabel : 0) +
                     (layer.timed ? 0 : kPaceStress * pace_cost(node.speed, speed));
    const int goal = branch.goal;
    pass_goals(branch, passes);
    if (node.peak_of >= 0 && (branch.goal == goal || !asks_for(branch.goal - 1))) branch.cost += kExactUnaskedPeak;
  }

  /// The paper's path similarity: the squared distance from the root to where it should be on the guide.
  void follow(Branch& branch, const Node& node) const {
    branch.root = after_step(branch.root, {{node.left, node.ahead}, node.turn});
    branch.cost += kPathWeight / kLibraryRate * (branch.root.position - guide_at(branch.along).position).squaredNorm();
  }

  /// The paper's deformation energy. For small bends, the least energy that holds the frames so far to the guide is the
  /// sum of a Kalman filter's squared innovations, so it is had a frame at a time and not by a solve per branch.
  void deform(Branch& branch, const Node& node, float before) const {
    const float length = std::max(std::abs(node.ahead), 1e-3f), noise = length / kBendWeight,
                tolerance = 1 / (kExactGuidePull * length);
    float &drift = branch.root.position.x(), &lag = branch.root.position.y();
    drift += node.left + node.ahead * (branch.root.heading - guide_at(before).heading);
    branch.root.heading += node.turn;
    branch.dd += length * (2 * branch.dpsi + length * branch.psipsi);
    branch.dpsi += length * branch.psipsi;
    branch.psipsi += noise;
    const float inverse = 1 / (branch.dd + tolerance);
    branch.cost += drift * drift * inverse;
    branch.root.heading -= branch.dpsi * inverse * drift;
    branch.psipsi -= branch.dpsi * branch.dpsi * inverse;
    for (float* shrinking : {&drift, &branch.dd, &branch.dpsi}) *shrinking *= tolerance * inverse;

    lag += node.ahead - (branch.along - before);
    branch.lag_variance += length;
    const float lag_tolerance = kLibraryRate / kPathWeight, lag_inverse = 1 / (branch.lag_variance + lag_tolerance);
    branch.cost += lag * lag * lag_inverse;
    lag *= lag_tolerance * lag_inverse;
    branch.lag_variance *= lag_tolerance * lag_inverse;
  }

  [[nodiscard]] bool is_due(Branch& branch) const {
    const Goal& goal = route_.goals[branch.goal];
    const Timetable::Due& due = timetable_.dues[branch.goal];
    const bool opening = branch.goal <= first_place_;
    const bool there = goal.time ? branch.layer >= due.layer : opening || branch.along >= goal.along;
    if (goal.label < 0) return there || branch.layer >= due.deadline;
    const Node& node = tables_.nodes[branch.frame];
    const bool near =
        goal.time ? branch.layer >= due.layer - kPeakSlack : opening || branch.along >= goal.along - kPeakReach;
    if ((tables_.repertoire.actions >> goal.label & 1) != 0 ? near && node.peak_of == goal.label
                                                            : there && (node.labels >> goal.label & 1) != 0) {
      if (!goal.time) branch.cost += square(branch.along - goal.along) + tables_.peak_costs[branch.frame];
      return true;
    }
    if (there) branch.cost += kExactMissingLabel;
    const bool lost = branch.layer >= due.deadline || (!goal.time && branch.along > goal.along + kPeakReach);
    if (lost) branch.cost += kExactMissedGoal;
    return lost;
  }

  void pass_goals(Branch& branch, std::vector<Walk::Pass>* passes) const {
    while (branch.goal < std::ssize(route_.goals) && is_due(branch)) {
      const Goal& goal = route_.goals[branch.goal];
      if (branch.goal == first_place_)
        branch.root = {by_deformation_ ? Vec2::Zero() : guide_[0].position, guide_[0].heading};
      if (goal.facing && branch.goal > first_place_)
        branch.cost += square(wrap_angle(branch.root.heading - *goal.facing));
      if (passes != nullptr) passes->push_back({branch.layer, branch.along});
      ++branch.goal;
      if (goal.label >= 0) break;
    }
  }

  const Tables& tables_;
  const Route& route_;
  const Timetable& timetable_;
  bool by_deformation_;
  RootPath guide_;
  int first_place_ = 0, last_place_ = 0, window_end_ = 0;
  long steps_ = 0;
  float best_cost_ = 0;
  bool best_is_done_ = false;
  std::vector<Cut> cuts_, best_cuts_;
};

}  // namespace

Walk exact_search(const Tables& tables, const Route& route, const Timetable& timetable, int window, bool by_deformation,
                  const Monitor& monitor) {
  return BranchAndBound(tables, route, timetable, by_deformation).search(window, monitor);
}

}  // namespace gambol::detail
