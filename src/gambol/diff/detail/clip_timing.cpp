// Keys are merged by their times, so a clip that one side retimed must first be brought onto one time line. Where
// that cannot be done, the clip is in conflict as a whole: frames are never merged against the wrong frames.

#include <fmt/core.h>

#include "gambol/diff/detail/three_way.h"
#include "gambol/diff/retiming.h"

namespace gambol::detail {
namespace {

/// A stretch of the base's time line.
struct Stretch {
  double from = HUGE_VAL;
  double to = -HUGE_VAL;

  [[nodiscard]] bool is_like(const Stretch& other, double slack) const {
    return from > to || other.from > other.to ||
           (std::abs(from - other.from) <= slack && std::abs(to - other.to) <= slack);
  }
};

struct Edit {
  int joint = 0;  ///< In the side's character.
  Channel channel = Channel::Rotation;
  DifferingSpan span;
};

auto lanes_of(const Edition& edition, int clip) {
  return std::ranges::subrange(edition.lanes.lower_bound({clip, -1, -1, ""}),
                               edition.lanes.lower_bound({clip + 1, -1, -1, ""}));
}

class Planner {
 public:
  Planner(ThreeWay& work, int clip, Retimes& retimes)
      : work_(work), clip_(clip), retimes_(retimes), slack_(work.options.tolerances.seconds) {}

  ClipTiming run() {
    if (work_.sides[0]->clip(clip_) == nullptr || work_.sides[1]->clip(clip_) == nullptr) return {};
    if (work_.base.clip(clip_) == nullptr)
      return have_one_length() ? ClipTiming() : whole("both sides added it, with different lengths");
    const std::array touched = {is_touched(0), is_touched(1)};
    if (!touched[0] || !touched[1]) return {};
    const std::array maps = {map_of(0), map_of(1)};
    const std::array leads = {maps[0] || is_resized(0), maps[1] || is_resized(1)};
    if (!leads[0] && !leads[1]) return {};
    if (leads[0] && leads[1] && !(have_one_length() && are_alike(maps[0], maps[1])))
      return whole("both sides changed its timing or length");

    const int leader = leads[0] ? 0 : 1;
    ClipTiming timing{.leader = leader, .both_lead = leads[0] && leads[1], .map = maps[leader]};
    const TimeMap map = timing.map.value_or(TimeMap());
    const Stretch old = extent(work_.base), own = extent(*work_.sides[leader]);
    if (own.from > map.to_after(old.from) + slack_) timing.from = own.from;
    if (own.to < map.to_after(old.to) - slack_) timing.to = own.to;
    if (timing.both_lead) return timing;
    const std::vector<Edit> edits = edits_of(1 - leader);
    if (!edits.empty() && !timing.map && is_remade(leader))
      return whole(fmt::format("{} changed its length and most of its motion, so the edits of {} have no place in it",
                               kSideNames[leader], kSideNames[1 - leader]));
    if (const Edit* lost = first_lost(edits, timing); lost != nullptr && choose(cut_conflict(*lost, leader)) != leader)
      return {.whole = 1 - leader};
    return timing;
  }

 private:
  [[nodiscard]] Stretch extent(const Edition& edition) const {
    Stretch all;
    for (const auto& [key, lane] : lanes_of(edition, clip_))
      all = {std::min(all.from, lane->start), std::max(all.to, lane->end)};
    return all;
  }

  [[nodiscard]] bool has_other_frames(const Edition& a, const Edition& b) const {
    return a.outline.framed && a.clip(clip_)->fps != b.clip(clip_)->fps;
  }
  [[nodiscard]] bool have_one_length() const {
    return extent(*work_.sides[0]).is_like(extent(*work_.sides[1]), slack_) &&
           !has_other_frames(*work_.sides[0], *work_.sides[1]);
  }
  [[nodiscard]] bool is_resized(int side) const {
    return !extent(*work_.sides[side]).is_like(extent(work_.base), slack_);
  }

  [[nodiscard]] bool is_touched(int side) const {
    return !std::ranges::equal(
        lanes_of(work_.base, clip_), lanes_of(*work_.sides[side], clip_),
        [](const auto& a, const auto& b) { return a.first == b.first && a.second->digest == b.second->digest; });
  }

  std::optional<TimeMap> map_of(int side) {
    const Edition &base = work_.base, &own = *work_.sides[side];
    const auto [entry, is_new] = retimes_.try_emplace({clip_, side});
    if (is_new)
      entry->second = find_retiming(base.character, *base.clip(clip_), own.character, *own.clip(clip_), own.joints,
                                    work_.options.tolerances, work_.monitor);
    if (entry->second) return entry->second->map;
    if (!has_other_frames(base, own)) return std::nullopt;
    // Only the rate is new: either the same frames play faster, or the same motion has other frames.
    const Clip &early = *base.clip(clip_), &late = *own.clip(clip_);
    const bool same_frames =
        early.end() > 0 && std::llround(early.end() * early.fps) == std::llround(late.end() * late.fps);
    return same_frames ? TimeMap({{0, 0}, {early.end(), late.end()}}) : TimeMap();
  }

  [[nodiscard]] bool are_alike(const std::optional<TimeMap>& a, const std::optional<TimeMap>& b) const {
    if (!a || !b) return !a && !b;
    const auto fits = [&](const TimeMap& knots, const TimeMap& other) {
      return std::ranges::all_of(knots.knots(), [&](const TimeMap::Knot& knot) {
        return std::abs(other.to_before(knot.after) - knot.before) <= 10 * slack_;
      });
    };
    return fits(*a, *b) && fits(*b, *a);
  }

  [[nodiscard]] std::vector<Edit> edits_of(int side, const Alignment& within = {}) const {
    const Edition& own = *work_.sides[side];
    const auto early = joint_motions(work_.base.character, *work_.base.clip(clip_));
    const auto late = joint_motions(own.character, *own.clip(clip_));
    std::vector<Edit> edits;
    for (int joint = 0; joint < std::ssize(late); ++joint) {
      const int old = own.joints.to_before[joint];
      for (const Channel channel : kChannels)
        for (const DifferingSpan& span : differing_spans(old < 0 ? JointMotion{&still_, late[joint].rest} : early[old],
                                                         late[joint], channel, work_.options.tolerances, within))
          edits.push_back({joint, channel, span});
    }
    return edits;
  }

  /// Whether most of what moved is different where a side's clip and the base's overlap.
  [[nodiscard]] bool is_remade(int side) const {
    const Clip &early = *work_.base.clip(clip_), &late = *work_.sides[side]->clip(clip_);
    const Alignment shared{.from = std::max(early.start(), late.start()), .to = std::min(early.end(), late.end())};
    if (shared.to < shared.from) return true;
    double moving = 0, differing = 0;
    for (const Track& track : early.tracks)
      moving += static_cast<int>(moves(track.translation)) + static_cast<int>(moves(track.rotation)) +
                static_cast<int>(moves(track.scale)) + static_cast<int>(moves(track.weights));
    for (const Edit& edit : edits_of(side, shared)) differing += edit.span.to - edit.span.from;
    return differing > 0.5 * moving * (shared.to - shared.from);
  }

  template <class T>
  static bool moves(const Curve<T>& curve) {
    if (curve.empty()) return false;
    const T& first = curve.values().front();
    return !differing_spans(Curve<T>(), first, curve, first, std::same_as<T, Quat> ? 0.5f : 1e-3f).empty();
  }

  /// An edit that lies wholly in what the leader cut out. One that only reaches into that is cut with the clip.
  [[nodiscard]] const Edit* first_lost(const std::vector<Edit>& edits, const ClipTiming& timing) const {
    const TimeMap map = timing.map.value_or(TimeMap());
    const double frame = 1 / work_.sides[timing.leader]->clip(clip_)->fps;
    std::vector<Stretch> cuts;
    if (std::isfinite(timing.from)) cuts.push_back({-HUGE_VAL, map.to_before(timing.from)});
    if (std::isfinite(timing.to)) cuts.push_back({map.to_before(timing.to), HUGE_VAL});
    for (std::size_t knot = 1; knot < map.knots().size(); ++knot)
      if (const TimeMap::Knot &a = map.knots()[knot - 1], &b = map.knots()[knot];
          b.after - a.after < 1.5 * frame && b.before - a.before > 2 * (b.after - a.after) + frame / 2)
        cuts.push_back({a.before, b.before});
    const auto lost = std::ranges::find_if(edits, [&](const Edit& edit) {
      return std::ranges::any_of(cuts, [&](const Stretch& cut) {
        return edit.span.from >= cut.from - slack_ && edit.span.to <= cut.to + slack_;
      });
    });
    return lost == edits.end() ? nullptr : &*lost;
  }

  [[nodiscard]] Conflict cut_conflict(const Edit& edit, int leader) const {
    Conflict conflict =
        work_.about(clip_, std::string(channel_name(edit.channel)),
                    fmt::format("{0} edited a part that {1} cut out; to take {0} is to take its whole clip",
                                kSideNames[1 - leader], kSideNames[leader]));
    conflict.joint = work_.sides[1 - leader]->character.skeleton[edit.joint].name;
    conflict.from = edit.span.from;
    conflict.to = edit.span.to;
    return conflict;
  }

  int choose(Conflict conflict) {
    return work_.forced[{clip_, Field::Role::Timing}] = work_.choose_side(std::move(conflict));
  }

  ClipTiming whole(std::string reason) { return {.whole = choose(work_.about(clip_, "timing", std::move(reason)))}; }

  ThreeWay& work_;
  int clip_;
  Retimes& retimes_;
  double slack_;
  Track still_;
};

}  // namespace

ClipTiming plan_timing(ThreeWay& work, int clip, Retimes& retimes) { return Planner(work, clip, retimes).run(); }

}  // namespace gambol::detail
