#include "gambol/graph/detail/candidates.h"

#include <map>
#include <mutex>
#include <thread>
#include <tuple>

#include "gambol/edit/detail/signal.h"
#include "gambol/graph/detail/hubs.h"

namespace gambol::detail {
namespace {

// Distances, in metres.
constexpr float kGood = 0.08f;
constexpr float kGoodForNewPace = 0.12f;
constexpr float kWorst = 0.3f;

constexpr int kBlock = 10;        // Frames that compete for the same few transitions.
constexpr int kBestPerBlock = 6;  // Each way, at density 1, besides the best for each kind.
constexpr int kNearDiagonal = kSettleFrames + 2;
constexpr int kTurnKinds = 3;  // Left, straight, right.
constexpr int kKinds = kPaces * kTurnKinds;
constexpr int kGaitBridges = 4;
constexpr int kSlopeBridges = 4;
constexpr float kUnevenLeeway = 1.3f;  // Few captures climb, so their joins may be worse.
constexpr Transition kNone = {-1, -1, kWorst};

/// A total order, so that the best few are the same in whatever order they come.
bool better(const Transition& a, const Transition& b) {
  return a.distance != b.distance ? a.distance < b.distance : std::tie(a.from, a.to) < std::tie(b.from, b.to);
}

/// What is known of each frame before any is compared.
struct Survey {
  /// With `level`, uneven ground is left out.
  Survey(const Library& library, const TransitionMap& map, bool level)
      : open(library.size()), behind(library.size()), ahead(library.size()), kind(library.size()) {
    const auto counts = [&](int frame) {
      return library.frames[frame].usable && !(level && library.frames[frame].uneven);
    };
    for (const int frame : map.rows())
      if (frame >= 0) open[frame] = counts(frame);
    for (const LibraryClip& clip : library.clips)
      for (const Run& run : runs_of(clip.count, [&](int frame) { return counts(clip.first + frame); }))
        for (int frame = clip.first + run.first; frame < clip.first + run.last; ++frame) {
          behind[frame] = frame - clip.first - run.first;
          ahead[frame] = clip.first + run.last - 1 - frame;
          float turn = 0;
          for (int later = 1; later <= std::min(ahead[frame], kLibraryRate); ++later)
            turn += library.frames[frame + later].step.turn;
          const LibraryFrame& settled = library.frames[frame + std::min(ahead[frame], kSettleFrames)];
          const int manner = level ? static_cast<int>(pace_of(settled, library.figure.size))
                                   : static_cast<int>(slope_of(settled, library.figure.size));
          const int way = turn > 0.35f ? 0 : turn < -0.35f ? 2 : 1;
          kind[frame] = manner * kTurnKinds + way;
        }
  }

  std::vector<bool> open;
  std::vector<int> behind, ahead;  ///< Usable frames before and after, in the same clip.
  std::vector<std::uint8_t> kind;  ///< Of what follows.
};

/// For each block, and for transitions out of it and into it: the best for each kind, then the best few of all.
class Shortlists {
 public:
  Shortlists(const Survey& survey, int few)
      : survey_(&survey), width_(kKinds + few), slots_((survey.kind.size() / kBlock + 1) * 2 * width_, kNone) {}

  [[nodiscard]] bool might_take(int from, int like, float distance) const {
    const Transition *out = &slots_[list(from, 0)], *in = &slots_[list(like, 1)];
    return distance <= std::max({out[survey_->kind[like]].distance, out[width_ - 1].distance,
                                 in[survey_->kind[from]].distance, in[width_ - 1].distance});
  }

  void offer(const Transition& transition) {
    if (transition.from < 0) return;
    insert(&slots_[list(transition.from, 0)], survey_->kind[transition.to - 1], transition);
    insert(&slots_[list(transition.to - 1, 1)], survey_->kind[transition.from], transition);
  }

  [[nodiscard]] std::span<const Transition> all() const { return slots_; }
  [[nodiscard]] int width() const { return width_; }

 private:
  [[nodiscard]] std::size_t list(int frame, int way) const {
    return (static_cast<std::size_t>(frame / kBlock) * 2 + way) * width_;
  }

  void insert(Transition* slots, int kind, Transition transition) const {
    if (better(transition, slots[kind])) slots[kind] = transition;
    if (!better(transition, slots[width_ - 1])) return;
    for (Transition* slot = slots + kKinds; slot < slots + width_; ++slot) {
      if (slot->from == transition.from && slot->to == transition.to && slot->distance == transition.distance) return;
      if (better(transition, *slot)) std::swap(transition, *slot);
    }
  }

  const Survey* survey_;
  int width_;
  std::vector<Transition> slots_;
};

/// Offers the cut from `from` to the frame after `like`. Where that leaves the new clip no time to settle, or comes too
/// early in the old one to be reached, the cut slides along the valley that it lies in.
void consider(const Survey& survey, const TransitionMap& map, int from, int like, float distance, Shortlists& lists) {
  const int earlier = kSettleFrames - survey.ahead[like], later = kSettleFrames - survey.behind[from];
  if (earlier > 0 && later > 0) return;
  if (const int slide = earlier > 0 ? -earlier : std::max(later, 0); slide != 0) {
    if (survey.behind[from] + slide < kSettleFrames || survey.ahead[like] - slide < kSettleFrames ||
        survey.behind[like] + slide < 0 || survey.ahead[from] - slide < 0)
      return;
    from += slide;
    like += slide;
    // Sliding uphill costs at least the minimum's distance, which is what makes this early look safe.
    if (!survey.open[from] || !survey.open[like] || !lists.might_take(from, like, distance)) return;
    distance = std::max(distance, map.distance(from, like));
  }
  if (lists.might_take(from, like, distance)) lists.offer({from, like + 1, distance});
}

/// Standing has no cycle and so few minima: each stretch of it is given its best long loop.
void add_idle_loops(const Library& library, const TransitionMap& map, std::vector<Transition>& chosen) {
  constexpr int kSearched = 2 * kLibraryRate;
  for (const LibraryClip& clip : library.clips) {
    const auto idle = [&](int frame) {
      const LibraryFrame& own = library.frames[clip.first + frame];
      return own.usable && !own.uneven && own.has(kIdle);
    };
    for (const Run& run : runs_of(clip.count, idle)) {
      const int first = clip.first + run.first, last = clip.first + run.last - 1,
                third = std::min(run.size() / 3, kSearched);
      Transition best = kNone;
      for (int like = first; like < first + third; ++like)
        for (int from = std::max(last - third, like + kSettleFrames); from <= last; ++from)
          best = std::min(best, {from, like + 1, map.distance(from, like)}, better);
      if (best.distance < kGoodForNewPace) chosen.push_back(best);
    }
  }
}

/// Any gait can be left for any other, even where no clip shows how.
void add_gait_bridges(const Library& library, Candidates& candidates) {
  constexpr std::uint64_t kGaits = 1 << kIdle | 1 << kWalk | 1 << kRun;
  std::map<std::pair<int, int>, int> bridges;
  const auto joined = [&](const Transition& transition) {
    return std::pair<int, int>(library.frames[transition.from].labels & kGaits,
                               library.frames[transition.settled()].labels & kGaits);
  };
  for (const Transition& transition : candidates.chosen) ++bridges[joined(transition)];
  std::ranges::sort(candidates.spare, better);
  for (const Transition& transition : candidates.spare) {
    const auto [before, after] = joined(transition);
    if (before != after && before != 0 && after != 0 && bridges[{before, after}]++ < kGaitBridges)
      candidates.chosen.push_back(transition);
  }
}

/// Each clip of uneven ground can be entered from a stand, a walk or a run, left for them, and looped.
void add_slope_bridges(const Library& library, Candidates& candidates) {
  std::map<std::tuple<int, int, Slope, Slope>, int> bridges;
  const auto joined = [&](const Transition& transition) {
    const LibraryFrame &before = library.frames[transition.from], &after = library.frames[transition.settled()];
    const bool both = before.uneven && after.uneven;
    return std::tuple(before.uneven ? before.clip : -1, after.uneven && !both ? after.clip : -1,
                      slope_of(before, library.figure.size), slope_of(after, library.figure.size));
  };
  for (const Transition& transition : candidates.chosen) ++bridges[joined(transition)];
  std::ranges::sort(candidates.spare, better);
  for (const Transition& transition : candidates.spare) {
    const auto key = joined(transition);
    const bool to_level = std::get<3>(key) < Slope::Up, from_level = std::get<2>(key) < Slope::Up;
    if ((to_level || from_level || std::get<2>(key) == std::get<3>(key)) && bridges[key]++ < kSlopeBridges)
      candidates.chosen.push_back(transition);
  }
}

/// Sorts by frame, and of transitions that are all but the same keeps the best.
void tidy(std::vector<Transition>& transitions) {
  const auto valley = [](const Transition& one) { return std::tuple(one.to - one.from, one.from / (kBlock / 2)); };
  std::ranges::sort(transitions, [&](const Transition& a, const Transition& b) {
    return valley(a) != valley(b) ? valley(a) < valley(b) : better(a, b);
  });
  transitions.erase(std::ranges::unique(transitions, {}, valley).begin(), transitions.end());
}

Candidates choose(const Shortlists& lists, float density, float leeway) {
  Candidates candidates;
  leeway *= std::pow(density, 0.25f);
  const float good = kGood * leeway, good_for_new_pace = kGoodForNewPace * leeway;
  for (std::size_t first = 0; first < lists.all().size(); first += lists.width()) {
    const auto list = lists.all().subspan(first, lists.width());
    const bool outward = first / lists.width() % 2 == 0;
    for (int slot = 0; slot < lists.width(); ++slot) {
      if (list[slot].from < 0) continue;
      float limit = good;
      if (slot < kKinds) {
        const auto same_pace = list.subspan(slot - slot % kTurnKinds, kTurnKinds);
        const bool best_of_pace = &*std::ranges::min_element(same_pace, better) == &list[slot];
        limit = best_of_pace ? good_for_new_pace : outward && density >= 1 ? good : 0;
      }
      (list[slot].distance < limit ? candidates.chosen : candidates.spare).push_back(list[slot]);
    }
  }
  return candidates;
}

}  // namespace

Pace pace_of(const LibraryFrame& frame, float size) {
  const float speed = frame.speed / std::sqrt(size);
  if (frame.has(kIdle)) return Pace::Idle;
  if (frame.has(kWalk) && speed > 0.6f) return speed < 1.35f ? Pace::SlowWalk : Pace::FastWalk;
  if (frame.has(kRun)) return speed < 3.3f ? Pace::Jog : Pace::Run;
  return Pace::Other;
}

Slope slope_of(const LibraryFrame& frame, float size) {
  if (!frame.uneven)
    return frame.has(kRun) ? Slope::Running : frame.speed > 0.4f * size ? Slope::Walking : Slope::Standing;
  if (frame.in_action || std::abs(frame.climb) < 0.1f * size) return Slope::Uneven;
  return frame.climb > 0 ? Slope::Up : Slope::Down;
}

bool is_level(const Library& library, const Transition& transition) {
  return std::ranges::none_of(std::array{transition.from, transition.to - 1, transition.settled()},
                              [&](int frame) { return library.frames[frame].uneven; });
}

Candidates find_candidates(const Library& library, const TransitionMap& map, float density, const Monitor& monitor) {
  const int few = std::max(1, static_cast<int>(std::lround(kBestPerBlock * density)));
  std::vector<Survey> surveys = {{library, map, true}};
  if (std::ranges::any_of(library.frames, &LibraryFrame::uneven)) surveys.emplace_back(library, map, false);
  std::vector<Shortlists> merged;
  merged.reserve(surveys.size());
  for (const Survey& survey : surveys) merged.emplace_back(survey, few);
  std::map<std::thread::id, std::vector<Shortlists>> by_thread;
  std::mutex guard;
  const auto own_lists = [&]() -> std::vector<Shortlists>& {
    const std::scoped_lock lock(guard);
    return by_thread.try_emplace(std::this_thread::get_id(), merged).first->second;
  };
  const auto take = [&](std::span<const TransitionMap::Minimum> minima) {
    std::vector<Shortlists>& lists = own_lists();
    for (const auto& [a, b, distance] : minima) {
      if (b - a < kNearDiagonal && library.frames[a].clip == library.frames[b].clip) continue;
      const int part = surveys[0].open[a] && surveys[0].open[b] ? 0 : 1;
      consider(surveys[part], map, a, b, distance, lists[part]);
      consider(surveys[part], map, b, a, distance, lists[part]);
    }
  };
  map.find_minima(kWorst, take, monitor);
  for (const auto& [thread, lists] : by_thread)
    for (std::size_t part = 0; part < lists.size(); ++part)
      for (const Transition& transition : lists[part].all()) merged[part].offer(transition);

  Candidates candidates = choose(merged[0], density, 1);
  tidy(candidates.spare);
  add_idle_loops(library, map, candidates.chosen);
  std::ranges::copy(hub_transitions(library, map, kGood / 2), std::back_inserter(candidates.chosen));
  tidy(candidates.chosen);
  add_gait_bridges(library, candidates);
  if (merged.size() == 1) return candidates;

  Candidates uneven = choose(merged[1], density, kUnevenLeeway);
  tidy(uneven.spare);
  tidy(uneven.chosen);
  add_slope_bridges(library, uneven);
  candidates.chosen.insert(candidates.chosen.end(), uneven.chosen.begin(), uneven.chosen.end());
  candidates.spare.insert(candidates.spare.end(), uneven.spare.begin(), uneven.spare.end());
  return candidates;
}

}  // namespace gambol::detail
