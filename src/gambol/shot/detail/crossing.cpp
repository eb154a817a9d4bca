#include "gambol/shot/detail/crossing.h"

#include <fmt/core.h>

#include "gambol/edit/detail/signal.h"

namespace gambol::detail {
namespace {

// Lengths are for a figure of size 1.
constexpr float kLongestStep = 0.7f;
constexpr float kHardStep = 0.1f;     // Above the highest easy one, with room before and after it.
constexpr float kHighestKerb = 0.3f;  // That is stepped over and not on.
constexpr float kLongestJump = 5;
constexpr float kShortestLanding = 0.7f;
constexpr float kAskedWithin = 0.9f;  // Of an edge, for a jump to be meant for it.

// What a jump can be made to do beyond its capture.
constexpr float kMostLonger = 0.15f;  // As a share.
constexpr float kMostHigher = 0.55f;
constexpr float kMostDeeper = 1.25f;
constexpr float kMostTuck = 0.4f;

constexpr float kUnaskedCost = 1;
constexpr float kHardStepCost = 3;  // More than any jump.
constexpr float kSkipCost = 0.01f;

/// What lies between two treads. Heights are measured from the first.
struct Gap {
  const Tread &from, &to;
  float rise, top;

  [[nodiscard]] float length() const { return to.first - from.last; }
  [[nodiscard]] float middle() const { return (from.to + to.from) / 2; }
};

float highest_step(const Climbing& climbing, int way) {
  return std::max(0.37f * climbing.size, climbing.stair_rises[way] + 0.15f * climbing.size);
}

class Crossings {
 public:
  Crossings(Profile& profile, const Tables& tables, const Guide& guide, std::span<Goal> goals)
      : profile_(profile), tables_(tables), guide_(guide), goals_(goals), size_(tables.climbing.size) {}

  std::optional<int> plan() {
    const int count = static_cast<int>(profile_.treads.size());
    std::vector<Move> moves(count);
    moves[0].cost = 0;
    int furthest = 0;
    for (int from = 0; from < count; ++from) {
      if (std::isinf(moves[from].cost)) continue;
      furthest = from;
      for (int to = from + 1; to < count && gap(from, to).length() < kLongestJump * size_; ++to)
        for (Move move : {step(from, to), jump(from, to)}) {
          move.cost += moves[from].cost;
          if (move.cost < moves[to].cost) moves[to] = move;
        }
    }
    if (furthest < count - 1) return furthest;

    std::vector<int> used;
    for (int tread = count - 1; tread >= 0; tread = moves[tread].from) used.push_back(tread);
    std::ranges::reverse(used);
    std::vector<Tread> treads;
    for (const int tread : used) {
      if (moves[tread].jumps) add_leap(gap(moves[tread].from, tread), static_cast<int>(treads.size()) - 1);
      treads.push_back(profile_.treads[tread]);
    }
    profile_.treads = std::move(treads);
    return std::nullopt;
  }

 private:
  struct Move {
    float cost = INFINITY;
    int from = -1;
    bool jumps = false;
  };

  [[nodiscard]] Gap gap(int from, int to) const {
    const Tread &before = profile_.treads[from], &after = profile_.treads[to];
    const float level = profile_.at(before.last).height;
    float top = -INFINITY;
    for (std::size_t index = profile_.index_of(before.last); index <= profile_.index_of(after.first); ++index)
      top = std::max(top, profile_.samples[index].height);
    return {before, after, profile_.at(after.first).height - level, top - level};
  }

  [[nodiscard]] Move step(int from, int to) const {
    const Gap between = gap(from, to);
    const float excess = std::abs(between.rise) - highest_step(tables_.climbing, between.rise > 0 ? kUp : kDown);
    const bool is_lone = std::min(between.from.to - between.from.from, between.to.to - between.to.from) > size_;
    const bool can = between.length() < kLongestStep * size_ && excess < (is_lone ? kHardStep * size_ : 0) &&
                     between.top < std::max(between.rise + 0.02f * size_, kHighestKerb * size_);
    if (!can) return {};
    return {kSkipCost * static_cast<float>(to - from - 1) + (excess > 0 ? kHardStepCost : 0), from};
  }

  [[nodiscard]] Move jump(int from, int to) const {
    const Gap between = gap(from, to);
    if (between.to.to - between.to.from < kShortestLanding * size_) return {};
    const Goal* asker = asker_at(between);
    const std::vector<Leap::Way> ways = ways_over(between, asker != nullptr ? asker->label : kJump);
    if (ways.empty()) return {};
    const float cost = std::ranges::min(ways, {}, &Leap::Way::cost).cost;
    if (asker == nullptr) return {kUnaskedCost + cost, from, true};
    return {0.1f * cost + std::abs(asker->along - between.middle()) / size_ - kAskedWithin, from, true};
  }

  [[nodiscard]] bool is_free_jump(const Goal& goal) const {
    return goal.leap < 0 && std::ranges::count(tables_.climbing.jumps, goal.label, &Jump::label) > 0;
  }

  [[nodiscard]] Goal* asker_at(const Gap& between) const {
    const auto found = std::ranges::find_if(goals_, [&](const Goal& goal) {
      return goal.at && is_free_jump(goal) && goal.along > between.from.to - kAskedWithin * size_ &&
             goal.along < between.to.from + kAskedWithin * size_;
    });
    return found == goals_.end() ? nullptr : &*found;
  }

  /// A jump that has only a time, and that is listed between the places on either side of the gap.
  [[nodiscard]] Goal* asker_in_time(const Gap& between) const {
    const Goal* timed = nullptr;
    float passed = 0;
    for (Goal& goal : goals_) {
      if (goal.at) passed = goal.along;
      if (goal.at && goal.time) timed = &goal;
      if (goal.at || !is_free_jump(goal) || timed == nullptr || passed > between.middle() ||
          goal.along < between.middle())
        continue;
      const bool in_time = between.middle() - timed->along < tables_.repertoire.top_speed * (*goal.time - *timed->time);
      if (in_time && !ways_over(between, goal.label).empty()) return &goal;
    }
    return nullptr;
  }

  /// Each way's `first` and `last` are as far apart as the treads allow.
  [[nodiscard]] std::vector<Leap::Way> ways_over(const Gap& between, int label) const {
    std::vector<Leap::Way> ways;
    // Whoever drops must land clear of the wall.
    const float landing = between.to.first + std::clamp(-between.rise, 0.0f, 0.15f * size_);
    for (const Jump& jump : tables_.climbing.jumps) {
      const float length = jump.landing - jump.take_off;
      const float longer = std::max(landing - between.from.last - length, 0.0f) / length;
      const float higher = (between.rise - jump.rise) / size_;
      const float tuck = std::max(between.top - jump.clearance, 0.0f) / size_;
      const bool same_way =
          std::abs(jump.rise) < 0.2f * size_ || jump.rise * between.rise > 0.1f * size_ * std::abs(jump.rise);
      if (jump.label != label || !same_way || longer > kMostLonger || higher > kMostHigher || -higher > kMostDeeper ||
          tuck > kMostTuck)
        continue;
      float first = std::max(landing - jump.landing, between.from.first - jump.take_off);
      float last = std::min(between.from.last - jump.take_off, between.to.last - jump.landing);
      if (first - last > kMostLonger * length) continue;
      if (first > last) first = last = (first + last) / 2;
      ways.push_back(
          {jump.peak, first, last, 0.6f * square(higher) + 2 * square(tuck) + 6 * square(longer), higher * size_});
    }
    return ways;
  }

  /// Of where a jump may be, the part where it looks meant: from the brink, onto the brink, or over the middle.
  void narrow(Leap::Way& way, const Gap& between) const {
    const float room = 0.08f * size_, middle = (way.first + way.last) / 2;
    const float best =
        between.top > 0.1f * size_ || between.rise > -0.2f * size_ ? middle : std::max(way.last - room, middle);
    way.first = std::max(way.first, best - room);
    way.last = std::min(way.last, best + room);
  }

  void add_leap(const Gap& between, int tread) {
    Goal* asker = asker_at(between);
    if (asker != nullptr && ways_over(between, asker->label).empty()) asker = nullptr;
    if (asker == nullptr) asker = asker_in_time(between);
    Leap leap{.tread = tread, .label = asker != nullptr ? asker->label : kJump};
    leap.ways = ways_over(between, leap.label);
    const auto missed = [&](const Leap::Way& way) {
      return std::abs(std::clamp(asker->along, way.first, way.last) - asker->along) / size_;
    };
    const bool placed = asker != nullptr && asker->at;
    const auto fits = [&](const Leap::Way& way) { return missed(way) < 0.08f; };
    if (placed && std::ranges::any_of(leap.ways, fits)) {
      std::erase_if(leap.ways, std::not_fn(fits));
      for (Leap::Way& way : leap.ways) way.first = way.last = asker->along;
      leap.along = asker->along;
    } else {
      for (Leap::Way& way : leap.ways) narrow(way, between);
      const Leap::Way best = std::ranges::min(leap.ways, {}, &Leap::Way::cost);
      leap.along = (best.first + best.last) / 2;
      if (placed)
        profile_.warning = {asker->constraint,
                            fmt::format("to clear the ground there, the jump must peak near {}",
                                        profile_.site.describe(from_ground(guide_.position(leap.along),
                                                                           profile_.at(between.from.last).height)))};
      if (asker != nullptr) {
        asker->at = guide_.position(leap.along);
        asker->along = leap.along;
        asker->loose = true;
      }
    }
    if (asker != nullptr) asker->leap = static_cast<int>(profile_.leaps.size());
    std::vector<Tables::End> ends;
    ends.reserve(leap.ways.size());
    for (const Leap::Way& way : leap.ways)
      ends.push_back({way.peak, way.cost, leap.along - (way.first + way.last) / 2});
    leap.reach = tables_.reach_to(ends, true);
    leap.usual_reach_cost = tables_.usual_cost(leap.reach);
    profile_.leaps.push_back(std::move(leap));
  }

  Profile& profile_;
  const Tables& tables_;
  const Guide& guide_;
  std::span<Goal> goals_;
  float size_;
};

}  // namespace

std::optional<int> plan_crossings(Profile& profile, const Tables& tables, const Guide& guide, std::span<Goal> goals) {
  return Crossings(profile, tables, guide, goals).plan();
}

}  // namespace gambol::detail
