// What a change looks like: how far it carries a hand or a foot, and whether it is only a delay.

#include "gambol/core/text.h"
#include "gambol/diff/detail/compare_clip.h"
#include "gambol/diff/detail/key_walk.h"
#include "gambol/rig/body.h"

namespace gambol::detail {
namespace {

constexpr std::size_t kSpansExplained = 4;  ///< For each channel, so that noise on every frame stays cheap.
constexpr int kMoments = 8;
constexpr int kLongestDelay = 30;  ///< Frames.

Transform local_at(const JointMotion& motion, double time) {
  const Track& track = *motion.track;
  return {track.translation.at(time, motion.rest.translation), track.rotation.at(time, motion.rest.rotation),
          track.scale.at(time, motion.rest.scale)};
}

/// What passes for an arm may be a foreleg or a wing.
bool is_animals(const std::string& names) {
  return std::ranges::any_of(std::array{"leg", "foot", "paw", "hoof", "wing"},
                             [&](const char* word) { return lower_case(names).find(word) != std::string::npos; });
}

class Explainer {
 public:
  Explainer(const Sides& sides, const MotionPair& motions, const ClipComparison& clip)
      : sides_(sides), skeleton_(sides.before.skeleton), motions_(motions), clip_(clip) {
    for (const Body& body : find_bodies(skeleton_)) {
      const int shoulder = body.arms[kLeft].upper, wrist = body.arms[kLeft].end;
      if (shoulder >= 0 && wrist >= 0 && is_animals(skeleton_[shoulder].name + skeleton_[wrist].name)) continue;
      parts_[body.head] = "the head";
      for (const auto& [side, word] : {std::pair(kLeft, "left"), {kRight, "right"}}) {
        parts_[body.arms[side].end] = fmt::format("the {} hand", word);
        parts_[body.legs[side].end] = fmt::format("the {} foot", word);
      }
    }
  }

  [[nodiscard]] std::optional<Effect> effect(const Change& change) const {
    const int top = sides_.joints.to_before[change.joint];
    if (top < 0 || change.channel == Channel::Weights || change.channel == Channel::Translation) return std::nullopt;
    std::array<Effect, 2> furthest;  // Of all joints, and of the named parts.
    for (int moment = 0; moment <= kMoments; ++moment) {
      const double share = (moment + 0.5) / kMoments;
      measure(top, moment == kMoments ? change.span.peak : std::lerp(change.span.from, change.span.to, share),
              furthest);
    }
    const Effect& best = furthest[furthest[1].metres > 0.3f * furthest[0].metres ? 1 : 0];
    return best.metres > sides_.tolerances.metres() ? std::optional(best) : std::nullopt;
  }

  [[nodiscard]] std::optional<double> delay(const Change& change) const {
    const int partner = sides_.joints.to_before[change.joint];
    if (partner < 0 || !clip_.alignment.map.empty()) return std::nullopt;
    const Track &before = *motions_.before[partner].track, &after = *motions_.after[change.joint].track;
    const Tolerances& limits = sides_.tolerances;
    switch (change.channel) {
      case Channel::Translation:
        return delay(before.translation, after.translation, change.span,
                     limits.metres() / motions_.after[change.joint].metres_per_unit);
      case Channel::Rotation:
        return delay(before.rotation, after.rotation, change.span, limits.degrees);
      case Channel::Scale:
        return delay(before.scale, after.scale, change.span, limits.scale);
      default:
        return delay(before.weights, after.weights, change.span, limits.weight);
    }
  }

 private:
  /// How far apart the joints below `top` are in the two revisions, with its parent in one place.
  void measure(int top, double time, std::array<Effect, 2>& furthest) const {
    struct Step {
      int joint;
      Transform before, after;
    };
    const double former = clip_.alignment.map.to_before(time);
    const Transform stretch{.scale = Vec3::Constant(motions_.before[top].metres_per_unit)};
    std::vector<Step> waiting = {{top, stretch, stretch}};
    while (!waiting.empty()) {
      auto [joint, before, after] = waiting.back();
      waiting.pop_back();
      const int partner = sides_.joints.to_after[joint];
      // Below a joint that hangs elsewhere now, local transforms no longer compare.
      if (partner < 0 || (joint != top && is_reparented(skeleton_, sides_.after.skeleton, sides_.joints, partner)))
        continue;
      Transform late = local_at(motions_.after[partner], time);
      const Transform early = local_at(motions_.before[joint], former);
      if (joint == top) late.translation = early.translation;
      before = before * early;
      after = after * late;
      const float metres = (after.translation - before.translation).norm();
      if (metres > furthest[0].metres) furthest[0] = {partner, sides_.after.skeleton[partner].name, metres};
      if (const auto part = parts_.find(joint); part != parts_.end() && metres > furthest[1].metres)
        furthest[1] = {partner, part->second, metres};
      for (const int child : skeleton_.children(joint)) waiting.push_back({child, before, after});
    }
  }

  template <class T>
  [[nodiscard]] std::optional<double> delay(const Curve<T>& before, const Curve<T>& after, const DifferingSpan& span,
                                            float tolerance) const {
    if (before.size() < 2 || after.size() < 2) return std::nullopt;
    const auto explains = [&](double lag) {
      // The span's ends are where the delay is taken up and given back.
      const double from = span.from + std::abs(lag), to = span.to - std::abs(lag);
      if (lag == 0 || to - from < 0.4 * (span.to - span.from) || !(to > from)) return false;
      int moves = 0;
      for (int moment = 0; moment <= 4 * kMoments; ++moment) {
        const double time = std::lerp(from, to, moment / (4.0 * kMoments));
        if (Distance{}(before.at(time - lag), after.at(time)) > tolerance) return false;
        moves += Distance{}(after.at(from), after.at(time)) > 4 * tolerance ? 1 : 0;
      }
      return moves > kMoments;
    };
    if (const std::size_t key = after.times().locate(span.peak).key; before.size() == after.size())
      if (const double lag = after.times()[key] - before.times()[key]; explains(lag)) return lag;
    for (int frames = 1; frames <= kLongestDelay; ++frames)
      for (const double lag : {frames / clip_.fps_after, -frames / clip_.fps_after})
        if (explains(lag)) return lag;
    return std::nullopt;
  }

  const Sides& sides_;
  const Skeleton& skeleton_;
  const MotionPair& motions_;
  const ClipComparison& clip_;
  std::map<int, std::string> parts_;
};

}  // namespace

void explain_changes(const Sides& sides, const MotionPair& motions, ClipComparison& clip) {
  if (clip.changes.empty()) return;
  const Explainer explainer(sides, motions, clip);
  std::map<std::pair<int, Channel>, std::vector<Change*>> channels;
  for (Change& change : clip.changes)
    if (!change.follows_rest) channels[{change.joint, change.channel}].push_back(&change);
  for (const auto& [channel, changes] : channels) {
    const auto parent = channels.find({sides.after.skeleton.parent(channel.first), channel.second});
    if (parent == channels.end()) continue;
    for (Change* change : changes) {
      const auto next = std::ranges::lower_bound(parent->second, change->span.peak, {},
                                                 [](const Change* above) { return above->span.to; });
      change->follows_parent = next != parent->second.end() && (*next)->span.from <= change->span.peak;
    }
  }
  for (auto& [channel, changes] : channels) {
    std::ranges::stable_sort(changes, std::greater{}, [](const Change* change) { return change->span.max; });
    for (Change* change : changes | std::views::take(kSpansExplained)) {
      change->effect = explainer.effect(*change);
      change->delay = explainer.delay(*change);
    }
  }
}

}  // namespace gambol::detail
