#include <bit>

#include "gambol/graph/detail/candidates.h"
#include "gambol/shot/detail/search.h"
#include "gambol/shot/detail/traveller.h"

namespace gambol::detail {
namespace {

constexpr int kKinds = kPaces + 2;  // The paces, in an action, and past an action that the best state has yet to do.
constexpr int kPatience = 30;       // Layers that a search goes on for after its last better ending.
constexpr float kHopeless = 1.5f;   // Behind the best rank.
constexpr float kMergeMetres = 0.2f;
constexpr float kMergeRadians = 0.2f;

std::uint64_t mixed(std::uint64_t bits) {
  bits = (bits ^ bits >> 31) * 0x9E3779B97F4A7C15;
  return bits ^ bits >> 29;
}

/// Finds the state of a layer that a new one is all but the same as.
class MergeTable {
 public:
  explicit MergeTable(std::size_t states) : slots_(std::bit_ceil(4 * states)) {}

  void clear() { ++stamp_; }

  /// The index stored for this state's cell, or else `fresh`, which is then stored.
  int find(const State& state, int fresh) {
    const auto cell = [](float value) { return static_cast<std::uint64_t>(static_cast<int>(value + 4096.5f) & 0x3FF); };
    const std::uint64_t key = static_cast<std::uint64_t>(state.frame) << 32 |
                              static_cast<std::uint64_t>(state.goal & 0x7FF) << 21 |
                              cell(state.along / kMergeMetres) << 11 | cell(state.heading / kMergeRadians) << 1 |
                              (state.settling > 0 ? 1 : 0);
    if (2 * static_cast<std::size_t>(fresh) >= slots_.size()) return fresh;
    for (std::size_t at = mixed(key) >> 32;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.stamp != stamp_) slot = {key, fresh, stamp_};
      if (slot.key == key) return slot.index;
    }
  }

 private:
  struct Slot {
    std::uint64_t key;
    int index;
    int stamp;
  };
  std::vector<Slot> slots_;
  int stamp_ = 1;
};

class Beam {
 public:
  Beam(const Tables& tables, const Route& route, const Timetable& timetable, int width, std::uint64_t seed)
      : tables_(tables),
        timetable_(timetable),
        traveller_(tables, route, timetable),
        width_(width),
        seed_(seed),
        merges_(4 * width) {}

  Walk search(const Monitor& monitor) {
    int ending = -1, ending_layer = 0;
    float ending_cost = INFINITY;
    for (int layer = 0; layer < timetable_.most_layers; ++layer) {
      if (layer % 256 == 255) monitor.progress("searching", 0);
      traveller_.enter_layer(layer);
      layer == 0 ? seed_states() : expand();
      const bool may_end = layer + 1 >= timetable_.least_layers;
      // An ending is noted before the beam is cut, and then goes no further.
      if (may_end)
        std::erase_if(candidates_, [&](const State& state) {
          if (!traveller_.is_done(state)) return false;
          if (state.cost < ending_cost) {
            ending_cost = state.cost;
            ending_layer = layer;
            ending = static_cast<int>(links_.size());
            links_.push_back(link_of(state));
          }
          return true;
        });
      select();
      if (states_.empty() || (ending >= 0 && layer > ending_layer + kPatience && best_rank_ > ending_cost)) break;
      if (ending >= 0 && layer > ending_layer + 4 * kPatience) break;
    }
    // With no ending, the best attempt shows which goal was out of reach.
    return replay(ending >= 0 ? ending
                              : first_link_ + static_cast<int>(std::ranges::min_element(states_, {}, &State::rank) -
                                                               states_.begin()));
  }

 private:
  struct Link {
    int frame, parent;
  };

  [[nodiscard]] Link link_of(const State& state) const {
    return {state.frame, first_link_ < 0 ? -1 : first_link_ + state.parent};
  }
  /// From 0 to 1, fixed for a seed.
  [[nodiscard]] float chance(int what) const { return static_cast<float>(mixed(seed_ + what) >> 40) / (1 << 24); }

  void seed_states() {
    for (const int frame : tables_.starts) {
      State state = traveller_.start(frame);
      state.kind = tables_.nodes[frame].kind;
      traveller_.pass_goals(state, nullptr);
      state.cost += 0.003f * chance(-1 - frame / 8);
      state.rank = state.cost + traveller_.outlook(state);
      candidates_.push_back(state);
    }
  }

  void offer(State state) {
    state.rank = state.cost + traveller_.outlook(state);
    if (state.rank > limits_[state.kind]) return;
    const int index = merges_.find(state, static_cast<int>(candidates_.size()));
    if (index == std::ssize(candidates_))
      candidates_.push_back(state);
    else if (state.rank < candidates_[index].rank)
      candidates_[index] = state;
  }

  /// States that play on are made first. They show roughly what rank will be needed, so most transitions can be
  /// turned down unseen.
  void expand() {
    candidates_.clear();
    merges_.clear();
    bearings_.clear();
    limits_.fill(INFINITY);
    for (std::size_t index = 0; index < states_.size(); ++index) {
      State& state = states_[index];
      state.parent = static_cast<std::uint16_t>(index);
      bearings_.push_back(traveller_.bearing(state));
      if (state.settling == 0 && !tables_.nodes[state.frame].continues) continue;
      State next = traveller_.step(state, bearings_.back(), state.frame + 1);
      if (next.settling > 0) --next.settling;
      offer(next);
    }
    for (const State& state : states_) {
      if (state.settling > 0) continue;
      const Node& node = tables_.nodes[state.frame];
      for (int edge = node.first_edge; edge < node.first_edge + node.edges; ++edge) {
        State next = traveller_.step(state, bearings_[state.parent], tables_.edges[edge].to);
        next.cost += tables_.edges[edge].cost * (0.85f + 0.3f * chance(edge));
        next.settling = kSettleFrames - 1;
        offer(next);
      }
    }
  }

  /// Half the beam is shared evenly between kinds of motion, so that a gait that will be needed later survives being
  /// worse now. The rest goes by rank alone.
  void select() {
    states_.clear();
    if (candidates_.empty()) return;
    const State best = std::ranges::min(candidates_, {}, &State::rank);
    best_rank_ = best.rank;
    const int best_labelled = timetable_.dues[best.goal].labelled;
    for (auto& ranks : ranks_by_kind_) ranks.clear();
    ranks_.clear();
    for (State& state : candidates_) {
      if (best_labelled >= 0 && state.goal > best_labelled) state.kind = kKinds - 1;
      ranks_.push_back(state.rank);
      ranks_by_kind_[state.kind].push_back(state.rank);
    }
    const auto nth = [](std::vector<float>& ranks, std::size_t count) {
      if (ranks.size() <= count) return INFINITY;
      std::ranges::nth_element(ranks, ranks.begin() + static_cast<std::ptrdiff_t>(count));
      return ranks[count];
    };
    const float common = nth(ranks_, width_ * 2 / 3);
    std::array<float, kKinds> cuts{};
    for (int kind = 0; kind < kKinds; ++kind)
      cuts[kind] = std::min(std::max(common, nth(ranks_by_kind_[kind], width_ / 2 / kKinds)), best.rank + kHopeless);
    const int first = static_cast<int>(links_.size());
    for (const State& state : candidates_) {
      if ((state.rank >= cuts[state.kind] && state.rank > best.rank) || std::ssize(states_) >= 2 * width_) continue;
      states_.push_back(state);
      links_.push_back(link_of(state));
    }
    first_link_ = first;
  }

  /// Only frames and parents were kept, so the winner is walked again to see where it passed its goals.
  Walk replay(int link) {
    Walk walk;
    for (; link >= 0; link = links_[link].parent) walk.frames.push_back(links_[link].frame);
    std::ranges::reverse(walk.frames);
    traveller_.enter_layer(0);
    State state = traveller_.start(walk.frames[0]);
    traveller_.pass_goals(state, &walk.passes);
    for (int layer = 1; layer < std::ssize(walk.frames); ++layer) {
      traveller_.enter_layer(layer);
      state = traveller_.step(state, traveller_.bearing(state), walk.frames[layer], &walk.passes);
    }
    return walk;
  }

  const Tables& tables_;
  const Timetable& timetable_;
  Traveller traveller_;
  int width_;
  std::uint64_t seed_;
  MergeTable merges_;
  std::vector<State> states_, candidates_;
  std::vector<Traveller::Bearing> bearings_;
  std::vector<Link> links_;
  int first_link_ = -1;
  float best_rank_ = 0;
  std::array<float, kKinds> limits_{};
  std::vector<float> ranks_;
  std::array<std::vector<float>, kKinds> ranks_by_kind_;
};

}  // namespace

Walk beam_search(const Tables& tables, const Route& route, const Timetable& timetable, int width, std::uint64_t seed,
                 const Monitor& monitor) {
  return Beam(tables, route, timetable, width, mixed(seed)).search(monitor);
}

}  // namespace gambol::detail
