#include <bit>
#include <utility>

#include "gambol/graph/detail/candidates.h"
#include "gambol/shot/detail/search.h"
#include "gambol/shot/detail/traveller.h"

namespace gambol::detail {
namespace {

constexpr int kKinds = kPaces + 2;  // The paces, in an action, and past an action that the best state has yet to do.
constexpr int kPatience = 30;       // Layers that a search goes on for after its last better ending.

constexpr int kLongestStall = 60;  // Layers: enough to stop for an action and start again.
constexpr int kHopelessStall = 300;
constexpr float kImpatience = 0.02f;  // Per metre left, for each further layer.
constexpr float kMergeMetres = 0.2f;
constexpr float kMergeRadians = 0.2f;

std::uint64_t mixed(std::uint64_t bits) {
  bits = (bits ^ bits >> 31) * 0x9E3779B97F4A7C15;
  return bits ^ bits >> 29;
}

// Bins of how far a rank is behind the best: eight to an octave, read from a float's own bits. The last bin, from
// about 2 behind, is hopeless.
constexpr int kBins = 96;
constexpr float kFinestBin = 1.0f / 2048;
constexpr int kBinShift = 20;

int bin_of(float behind) {
  const auto bits = std::bit_cast<std::uint32_t>(behind + kFinestBin) - std::bit_cast<std::uint32_t>(kFinestBin);
  return std::min(static_cast<int>(bits >> kBinShift), kBins - 1);
}

float margin_of(int bin) {
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(kFinestBin) + (bin << kBinShift)) - kFinestBin;
}

std::array<float, kKinds> filled(float value) {
  std::array<float, kKinds> values;
  values.fill(value);
  return values;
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
        traveller_(tables, route, timetable, seed),
        width_(width),
        seed_(seed),
        merges_(4 * width) {}

  Walk search(const Monitor& monitor) {
    int ending = -1, ending_layer = 0;
    float ending_cost = INFINITY;
    for (int layer = 0; layer < timetable_.most_layers; ++layer) {
      if (layer % 256 == 255) monitor.progress("searching", 0);
      traveller_.enter_layer(layer, kImpatience * static_cast<float>(std::max(stalled_layers_ - kLongestStall, 0)));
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
      if (candidates_.empty() && ending < 0) break;  // Every walk has come to the end of an ending.
      select();
      // The first to arrive is only the fastest: the search goes on while any walk might still beat it.
      const bool beaten = ending >= 0 && layer > ending_layer + kPatience && best_rank_ > ending_cost;
      if (states_.empty() || beaten || stalled_layers_ > kHopelessStall) break;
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

  void offer(State& state) {
    state.rank = state.cost + traveller_.outlook(state);
    if (state.rank > best_rank_ + margins_[state.kind]) return;
    const int index = merges_.find(state, static_cast<int>(candidates_.size()));
    if (index == std::ssize(candidates_))
      candidates_.push_back(state);
    else if (state.rank < candidates_[index].rank)
      candidates_[index] = state;
  }

  /// States that play on are made first. They give the rank to beat, so most transitions can be turned down by their
  /// price alone.
  void expand() {
    candidates_.clear();
    merges_.clear();
    bearings_.clear();
    const std::array<float, kKinds> margins = std::exchange(margins_, filled(INFINITY));
    float best = INFINITY;
    for (std::size_t index = 0; index < states_.size(); ++index) {
      State& state = states_[index];
      state.parent = static_cast<std::uint16_t>(index);
      bearings_.push_back(traveller_.bearing(state));
      if (state.settling == 0 && !tables_.nodes[state.frame].continues) continue;
      State next = traveller_.step(state, bearings_.back(), state.frame + 1);
      if (next.settling > 0) --next.settling;
      offer(next);
      best = std::min(best, next.rank);
    }
    if (std::isfinite(best)) {
      best_rank_ = best;
      margins_ = margins;
    }
    const float widest = std::ranges::max(margins_);
    for (const State& state : states_) {
      const Node& node = tables_.nodes[state.frame];
      if (state.settling > 0 || state.cost > best_rank_ + widest) continue;
      for (int edge = node.first_edge; edge < node.first_edge + node.edges; ++edge) {
        const auto [to, cost, kind] = tables_.edges[edge];
        if (state.cost + cost + traveller_.least_outlook(state, to) > best_rank_ + margins_[kind]) continue;
        State next = traveller_.step(state, bearings_[state.parent], to);
        next.cost += cost * (0.85f + 0.3f * chance(edge));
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
    stalled_layers_ = traveller_.is_stalled(best) ? stalled_layers_ + 1 : std::max(stalled_layers_ - 3, 0);
    const int best_labelled = timetable_.dues[best.goal].labelled;
    // Ranks are counted in bins, which is several times quicker than sorting them.
    std::array<std::array<int, kBins>, kKinds> counts{};
    std::array<int, kBins> all{};
    for (State& state : candidates_) {
      if (best_labelled >= 0 && state.goal > best_labelled) state.kind = kKinds - 1;
      const int bin = bin_of(state.rank - best.rank);
      ++counts[state.kind][bin];
      ++all[bin];
    }
    // The bin in which a share runs out, and how many from that bin still fit.
    const auto cut_for = [](const std::array<int, kBins>& bins, int share) {
      int bin = 0;
      for (; bin < kBins - 1 && share >= bins[bin]; ++bin) share -= bins[bin];
      return std::pair(bin, bin < kBins - 1 ? share : 0);
    };
    auto common = cut_for(all, width_ * 2 / 3);
    std::array<std::pair<int, int>, kKinds> cuts;
    for (int kind = 0; kind < kKinds; ++kind) {
      cuts[kind] = cut_for(counts[kind], width_ / 2 / kKinds);
      margins_[kind] = margin_of(std::max(common.first, cuts[kind].first) + 2);
    }
    if (best_labelled >= 0) margins_ = filled(std::ranges::max(margins_));
    const auto fits = [](int bin, std::pair<int, int>& cut) {
      return bin < cut.first || (bin == cut.first && cut.second-- > 0);
    };
    const int first = static_cast<int>(links_.size());
    for (const State& state : candidates_) {
      const int bin = bin_of(state.rank - best.rank);
      const bool by_rank = fits(bin, common), by_kind = fits(bin, cuts[state.kind]);
      if (!by_rank && !by_kind) continue;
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
    traveller_.pass_goals(state, &walk);
    walk.travelled = {0};
    for (int layer = 1; layer < std::ssize(walk.frames); ++layer) {
      traveller_.enter_layer(layer);
      state = traveller_.step(state, traveller_.bearing(state), walk.frames[layer], &walk);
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
  int first_link_ = -1, stalled_layers_ = 0;
  float best_rank_ = 0;
  std::array<float, kKinds> margins_{};  ///< By kind: how far behind the best rank a state has been worth keeping.
};

}  // namespace

Walk beam_search(const Tables& tables, const Route& route, const Timetable& timetable, int width, std::uint64_t seed,
                 const Monitor& monitor) {
  return Beam(tables, route, timetable, width, mixed(seed)).search(monitor);
}

}  // namespace gambol::detail
