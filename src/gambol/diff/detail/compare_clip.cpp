#include "gambol/diff/detail/compare_clip.h"

#include <fmt/core.h>

#include "gambol/diff/detail/key_walk.h"
#include "gambol/diff/detail/pair_named.h"
#include "gambol/diff/detail/words.h"
#include "gambol/rig/detail/mapped_curve.h"

namespace gambol::detail {
namespace {

const Track kNoTrack;

std::vector<std::string> target_names(const Character& character, int joint) {
  std::vector<std::string> names;
  for (const Part& part : character.parts)
    if (part.joint == joint && names.empty())
      for (const MorphTarget& target : character.meshes[part.mesh].morph_targets) names.push_back(target.name);
  return names;
}

class ClipComparer {
 public:
  ClipComparer(const Sides& sides, ClipComparison& result)
      : sides_(sides),
        result_(result),
        motions_(sides.counterpart.motions(sides.before.clips[result.before], sides.after.clips[result.after])),
        targets_(align_morph_targets(sides, motions_)),
        slack_(time_slack(std::max(result.end_before, result.end_after), sides.tolerances.seconds)) {}

  void run(bool retiming, const Monitor& monitor) {
    Alignment& alignment = result_.alignment;
    alignment.from = std::max(result_.start_before, result_.start_after);
    alignment.to = std::min(result_.end_before, result_.end_after);
    if (alignment.from > alignment.to) alignment = {.from = result_.start_after, .to = result_.end_after};
    result_.changes = changes(alignment);
    const bool same_span = std::abs(result_.start_after - result_.start_before) <= slack_ &&
                           std::abs(result_.end_after - result_.end_before) <= slack_;
    result_.thinned = is_thinned();
    if (retiming && !result_.thinned && (!same_span || could_be_retimed()))
      if (auto found = find_retiming(motions_, sides_.joints, sides_.tolerances, monitor)) {
        alignment = std::move(*found);
        result_.changes = changes(alignment);
      }
    result_.timing = timing_words(
        result_, {.start_counts = start_counts(), .same_last_pose = same_last_pose(), .same_time = slack_});
    compare_labels();
    compare_contacts();
    compare_extrapolation();
    explain_changes(sides_, motions_, result_);
    const bool same = result_.changes.empty() && result_.timing.empty() && result_.labels.empty();
    result_.status = same ? ClipStatus::Same : ClipStatus::Modified;
  }

 private:
  /// A joint that is new is compared with its own rest pose.
  [[nodiscard]] JointMotion earlier(int joint) const {
    if (const int partner = sides_.joints.to_before[joint]; partner >= 0) return motions_.before[partner];
    JointMotion still = motions_.after[joint];
    still.track = &kNoTrack;
    return still;
  }

  [[nodiscard]] bool is_still(JointMotion motion, Channel channel) const {
    const JointMotion moving = motion;
    motion.track = &kNoTrack;
    return differing_spans(motion, moving, channel, sides_.tolerances).empty();
  }

  [[nodiscard]] std::string worst_target(int joint, double time, const TimeMap& map) const {
    const JointMotion before = earlier(joint), &after = motions_.after[joint];
    Weights early = before.track->weights.at(map.to_before(time), before.rest_weights);
    Weights late = after.track->weights.at(time, after.rest_weights);
    early.resize(targets_[joint].size());
    late.resize(targets_[joint].size());
    std::size_t worst = 0;
    for (std::size_t target = 0; target < late.size(); ++target)
      if (std::abs(late[target] - early[target]) > std::abs(late[worst] - early[worst])) worst = target;
    return late.empty() ? "" : targets_[joint][worst];
  }

  [[nodiscard]] std::vector<Change> changes(const Alignment& alignment) const {
    std::vector<Change> found;
    for (int joint = 0; joint < std::ssize(motions_.after); ++joint) {
      const JointMotion before = earlier(joint), &after = motions_.after[joint];
      for (const Channel channel : kChannels) {
        auto spans = differing_spans(before, after, channel, sides_.tolerances, alignment);
        if (channel == Channel::Rotation && alignment.map.empty())
          std::erase_if(spans, [&](const DifferingSpan& span) {
            return is_bvh_leeway(sides_, joint, before, after, span, slack_);
          });
        const bool follows_rest = spans.size() == 1 && spans[0].from <= alignment.from + slack_ &&
                                  spans[0].to >= alignment.to - slack_ && is_still(before, channel) &&
                                  is_still(after, channel);
        for (const DifferingSpan& span : spans)
          found.push_back({.joint = joint,
                           .channel = channel,
                           .span = span,
                           .target = channel == Channel::Weights ? worst_target(joint, span.peak, alignment.map) : "",
                           .follows_rest = follows_rest});
      }
    }
    return found;
  }

  /// Whether several channels lost keys or bends, and all still agree on the frames that they have now.
  [[nodiscard]] bool is_thinned() const {
    const auto is_plainer = [](const auto& before, const auto& after) {
      return after.size() > 1 && after.interpolation() == Interpolation::Linear &&
             (after.size() < before.size() || before.interpolation() != Interpolation::Linear);
    };
    const Alignment frames{
        .from = result_.alignment.from, .to = result_.alignment.to, .resampled_frame = 1 / result_.fps_after};
    std::set<std::pair<int, Channel>> channels;
    for (const Change& change : result_.changes)
      if (!change.follows_rest) channels.emplace(change.joint, change.channel);
    return channels.size() >= 3 && std::ranges::all_of(channels, [&](const auto& entry) {
             const auto [joint, channel] = entry;
             const Track &a = *earlier(joint).track, &b = *motions_.after[joint].track;
             const std::array plainer = {is_plainer(a.translation, b.translation), is_plainer(a.rotation, b.rotation),
                                         is_plainer(a.scale, b.scale), is_plainer(a.weights, b.weights)};
             return plainer[static_cast<std::size_t>(channel)] &&
                    differing_spans(earlier(joint), motions_.after[joint], channel, sides_.tolerances, frames).empty();
           });
  }

  /// Whether the motion up to the end was changed so as to arrive where it used to.
  [[nodiscard]] bool same_last_pose() const {
    const auto at_end = [&](const Change& change) {
      return !change.follows_rest && change.span.to >= result_.alignment.to - slack_;
    };
    const auto differing = std::ranges::count_if(result_.changes, at_end);
    const Alignment ends{TimeMap({{result_.end_before, result_.end_after}}), result_.end_after, result_.end_after};
    return std::abs(result_.end_after - result_.end_before) > slack_ && differing > 0 &&
           2 * std::ssize(changes(ends)) < differing;
  }

  /// A retime changes much of what moves; an edit of a few joints of many is not worth the search.
  [[nodiscard]] bool could_be_retimed() const {
    constexpr int kPlentyOfJoints = 8;
    std::set<int> edited;
    for (const Change& change : result_.changes)
      if (!change.follows_rest) edited.insert(change.joint);
    const auto keyed = std::ranges::count_if(motions_.after, [](const JointMotion& motion) {
      const auto varies = [](const auto& curve) {
        return curve.size() > 1 && Distance{}(curve.values()[0], curve.values()[curve.size() / 2]) +
                                           Distance{}(curve.values()[0], curve.values()[curve.size() / 3]) >
                                       1e-3f;
      };
      return varies(motion.track->rotation) || varies(motion.track->translation);
    });
    return !edited.empty() && (std::ssize(edited) >= kPlentyOfJoints || 3 * std::ssize(edited) >= keyed);
  }

  /// Players hold a clip's first pose from time 0, so it is no change to key that pose there.
  [[nodiscard]] bool start_counts() const {
    const auto [first, last] = std::minmax(result_.start_before, result_.start_after);
    if (last - first <= slack_) return false;
    return first < -slack_ || !result_.alignment.map.empty() || !changes({.from = first, .to = last}).empty();
  }

  /// Whether a span stayed on its frames, or went with them.
  [[nodiscard]] bool same_time(double before, double after) const {
    const double slack = slack_ + 1e-3;
    return std::abs(after - before) <= slack || std::abs(result_.alignment.map.to_before(after) - before) <= slack;
  }

  /// Pairs equal spans, then what is left by name, and words the differences.
  void compare_spans(std::string_view kind, std::vector<Label> before, std::vector<Label> after) {
    const auto take = [&](const auto& fits) {
      std::optional<Label> taken;
      if (const auto found = std::ranges::find_if(before, fits); found != before.end()) {
        taken = *found;
        before.erase(found);
      }
      return taken;
    };
    std::erase_if(after, [&](const Label& late) {
      return take([&](const Label& early) {
               return early.name == late.name && same_time(early.from, late.from) && same_time(early.to, late.to) &&
                      early.peak.has_value() == late.peak.has_value() &&
                      (!early.peak || same_time(*early.peak, *late.peak));
             })
          .has_value();
    });
    const auto when = [](const Label& label) {
      return span_words(label.from, label.to) + (label.peak ? ", peak at " + time_words(*label.peak) + " s" : "");
    };
    for (const Label& late : after) {
      const auto early = take([&](const Label& label) { return label.name == late.name; });
      result_.labels.push_back(early
                                   ? fmt::format("{} {} is now {} (was {})", kind, late.name, when(late), when(*early))
                                   : fmt::format("{} {} added {}", kind, late.name, when(late)));
    }
    for (const Label& early : before)
      result_.labels.push_back(fmt::format("{} {} removed {}", kind, early.name, when(early)));
  }

  void compare_labels() { compare_spans("label", motions_.clip_before->labels, motions_.clip_after->labels); }

  void compare_contacts() {
    std::vector<Label> before, after;
    for (const Contact& contact : motions_.clip_before->contacts)
      if (const int joint = sides_.joints.to_after[contact.joint]; joint >= 0)
        before.push_back({sides_.after.skeleton[joint].name, contact.from, contact.to});
    after.reserve(motions_.clip_after->contacts.size());
    for (const Contact& contact : motions_.clip_after->contacts)
      after.push_back({sides_.after.skeleton[contact.joint].name, contact.from, contact.to});
    compare_spans("contact of", std::move(before), std::move(after));
  }

  void compare_extrapolation() {
    const auto differ = [](const auto& a, const auto& b) {
      return a.size() > 1 && b.size() > 1 && (a.before() != b.before() || a.after() != b.after());
    };
    for (int joint = 0; joint < std::ssize(motions_.after); ++joint) {
      const Track &a = *earlier(joint).track, &b = *motions_.after[joint].track;
      if (differ(a.translation, b.translation) || differ(a.rotation, b.rotation) || differ(a.scale, b.scale) ||
          differ(a.weights, b.weights))
        result_.timing.push_back(sides_.after.skeleton[joint].name + " repeats differently beyond its keys");
    }
  }

  const Sides& sides_;
  ClipComparison& result_;
  MotionPair motions_;
  std::vector<std::vector<std::string>> targets_;
  double slack_;
};

}  // namespace

std::vector<std::vector<std::string>> align_morph_targets(const Sides& sides, MotionPair& motions) {
  std::vector<std::vector<std::string>> names(motions.after.size());
  for (int joint = 0; joint < std::ssize(names); ++joint) {
    JointMotion& motion = motions.after[joint];
    if (motion.rest_weights.empty()) continue;
    const int partner = sides.joints.to_before[joint];
    names[joint] = target_names(sides.after, joint);
    const std::vector<std::string> former = partner < 0 ? names[joint] : target_names(sides.before, partner);
    const Pairing targets = pair_names_or_places(former, names[joint]);
    std::vector<int> order = targets.to_after;
    for (int target = 0; target < std::ssize(names[joint]); ++target)
      if (targets.to_before[target] < 0) order.push_back(target);
    if (std::ranges::equal(order, std::views::iota(0, static_cast<int>(order.size())))) continue;
    const auto reorder = [order](const auto& list) {
      std::remove_cvref_t<decltype(list)> result(order.size());
      for (std::size_t place = 0; place < order.size(); ++place)
        if (order[place] >= 0 && order[place] < std::ssize(list)) result[place] = list[order[place]];
      return result;
    };
    Track& track = motions.rewritten.emplace_back(*motion.track);
    track.weights = mapped_curve(track.weights, reorder, reorder);
    motion.track = &track;
    motion.rest_weights = reorder(motion.rest_weights);
    names[joint] = reorder(names[joint]);
    for (std::size_t place = 0; place < former.size(); ++place)
      if (order[place] < 0) names[joint][place] = former[place];
  }
  return names;
}

void compare_clip(const Sides& sides, bool retiming, const Monitor& monitor, ClipComparison& result) {
  ClipComparer(sides, result).run(retiming, monitor);
}

}  // namespace gambol::detail
