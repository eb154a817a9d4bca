#include "gambol/diff/blend.h"

#include <fmt/core.h>

#include "gambol/core/files.h"
#include "gambol/diff/detail/item_match.h"
#include "gambol/diff/detail/joint_spaces.h"
#include "gambol/diff/detail/key_merge.h"
#include "gambol/diff/detail/repository.h"
#include "gambol/diff/retiming.h"
#include "gambol/io/add_clips.h"

namespace gambol {
namespace {

using namespace detail;

/// A fade and a change of rate put a key on every frame, however few keys the files have.
void require_few_frames(double first, double last) {
  constexpr double kMost = 1e7, kFarthest = 1e15;  // Much further off, frames can no longer be counted.
  if (!(last - first <= kMost && std::abs(first) <= kFarthest))
    throw Error(fmt::format("the blend needs a key on every frame from {:.4g} to {:.4g}", first, last),
                "remove stray keys, or keep to 10 million frames");
}

void check_options(const BlendOptions& options) {
  const auto check_share = [](double share) {
    if (!(share >= 0 && share <= 1))
      throw Error(fmt::format("{:g} is not a share", share), "give a number from 0 to 1");
  };
  check_share(options.share);
  for (const JointShare& joint : options.joints) check_share(joint.share);
  if (!(options.fade >= 0))
    throw Error(fmt::format("a fade cannot last {:g} s", options.fade), "give 0 or more seconds");
  if (!(options.from.value_or(-HUGE_VAL) < options.to.value_or(HUGE_VAL)))
    throw Error("the span does not end after it starts", "give a later time to end at");
}

/// How much of a joint's share applies over a clip's time.
class Envelope {
 public:
  Envelope(const BlendOptions& options, double start, double end) {
    const double from = options.from.value_or(start), to = options.to.value_or(end);
    const bool rises = from > start + time_slack(start), falls = to < end - time_slack(end);
    const double fade = std::min(options.fade, (std::min(to, end) - std::max(from, start)) / (rises && falls ? 2 : 1));
    if (options.cross)
      rise_ = {from, to};
    else if (rises)
      rise_ = {from, from + fade};
    if (falls && !options.cross) fall_ = {to - fade, to};
  }

  [[nodiscard]] double at(double time) const {
    const auto ease = [&](double gone, double length) {
      if (std::abs(gone - length) <= time_slack(time) || gone > length) return 1.0;
      const double share = gone <= time_slack(time) ? 0 : gone / length;
      return share * share * (3 - 2 * share);
    };
    return (rise_ ? ease(time - rise_->first, rise_->second - rise_->first) : 1) *
           (fall_ ? ease(fall_->second - time, fall_->second - fall_->first) : 1);
  }

  /// The frames in the fades, and one on either side.
  void add_times(std::vector<double>& times, double fps, double start, double end) const {
    for (const auto& ramp : {rise_, fall_}) {
      if (!ramp) continue;
      const double first = std::max(ramp->first, start) * fps, last = std::min(ramp->second, end) * fps;
      require_few_frames(first, last);
      for (auto frame = std::llround(std::ceil(first - 1.001)); static_cast<double>(frame) < last + 1.001; ++frame)
        if (const double time = static_cast<double>(frame) / fps; time >= start && time <= end) times.push_back(time);
    }
  }

 private:
  std::optional<std::pair<double, double>> rise_;
  std::optional<std::pair<double, double>> fall_;
};

}  // namespace

class Blend::State {
 public:
  State(const std::filesystem::path& first_file, const std::filesystem::path& second_file, const Monitor& monitor)
      : first(first_file, read_file(first_file), nullptr, monitor) {
    if (first.outline.items.empty())
      throw Error({first_file}, "only BVH, glTF, GLB and FBX files can be blended into", "convert it to one of those");
    second_ = std::make_unique<Edition>(second_file, read_file(second_file), &first, monitor);
    if (second_->outline.dialect != first.outline.dialect) second_ = in_first_format(second_file, monitor);
    second_->joints = pair_joints(first.character, second_->character);
    const Pairing clips = pair_clips(first.character, second_->character, second_->joints);
    const Pairing items = match_items(first.outline, second_->outline, second_->joints, clips);
    follow_items(second_->joints, first.outline, second_->outline, items);
    number_alike(first, *second_, items);
  }

  [[nodiscard]] Outline blended(const BlendOptions& options, const Monitor& monitor) const {
    check_options(options);
    const std::vector<double> shares = joint_shares(options);
    Outline outline = first.outline;
    bool found = false;
    const Clip* wanted = options.clip.empty() ? nullptr : &first.character.clip(options.clip);
    for (int clip = 0; clip < std::ssize(outline.items); ++clip) {
      if (first.clip(clip) == nullptr || second_->clip(clip) == nullptr ||
          (wanted != nullptr && first.clip(clip) != wanted))
        continue;
      const double end = std::max(first.clip(clip)->end(), second_->clip(clip)->end());
      if (options.from.value_or(-HUGE_VAL) > end || options.to.value_or(HUGE_VAL) < first.clip(clip)->start()) continue;
      blend_clip(outline, clip, options, shares, monitor);
      found = true;
    }
    if (!found)
      throw Error({second_->file},
                  fmt::format("it shares no clip{}{} with {}", wanted != nullptr ? " called " + wanted->name : "",
                              options.from || options.to ? " that reaches the span" : "", first.file.string()),
                  "blend two revisions of one animation, at times that it has");
    std::erase_if(outline.lanes, [](const Lane& lane) { return !lane.source; });
    return outline;
  }

  Edition first;

 private:
  /// The first file's character with the second's clips, as the first one's format would store it.
  [[nodiscard]] std::unique_ptr<Edition> in_first_format(const std::filesystem::path& file,
                                                         const Monitor& monitor) const {
    Character character = first.character;
    character.clips.clear();
    add_clips(character, file, {}, monitor);
    const Checkout copy("second" + first.outline.format, "");
    gambol::save(character, copy.file());
    return std::make_unique<Edition>(file, read_file(copy.file()), &first, Monitor());
  }

  /// By joint of the first revision.
  [[nodiscard]] std::vector<double> joint_shares(const BlendOptions& options) const {
    const Skeleton& skeleton = first.character.skeleton;
    std::vector<std::optional<double>> own(skeleton.size()), limb(skeleton.size());
    for (const JointShare& given : options.joints) {
      const int renamed = second_->character.skeleton.find(given.joint);
      const bool by_new_name =
          skeleton.find(given.joint) < 0 && renamed >= 0 && second_->joints.to_before[renamed] >= 0;
      (given.limb ? limb : own)[by_new_name ? second_->joints.to_before[renamed] : skeleton.require(given.joint)] =
          given.share;
    }
    std::vector<double> shares(skeleton.size());
    for (int joint = 0; joint < skeleton.size(); ++joint) {
      if (!limb[joint] && skeleton.parent(joint) >= 0) limb[joint] = limb[skeleton.parent(joint)];
      shares[joint] = own[joint].value_or(limb[joint].value_or(options.share));
    }
    return shares;
  }

  struct ClipWork {
    std::optional<Alignment> alignment;
    double start = 0;
    double end = 0;
  };

  void blend_clip(Outline& outline, int clip, const BlendOptions& options, std::span<const double> shares,
                  const Monitor& monitor) const {
    const Clip &own = *first.clip(clip), &other = *second_->clip(clip);
    ClipWork work{.start = own.start(), .end = own.end()};
    const bool resized = std::abs(own.duration() - other.duration()) > 0.5 / own.fps;
    if (options.align)
      work.alignment = find_retiming(first.character, own, second_->character, other, second_->joints, {}, monitor);
    if (options.align && !work.alignment && resized && own.duration() > 0 && other.duration() > 0)
      work.alignment = {TimeMap({{own.start(), other.start()}, {own.end(), other.end()}})};
    if (!options.align && resized)
      monitor.warn({second_->file},
                   fmt::format("{} lasts {:.2f} s here and {:.2f} s in the first revision; they are blended "
                               "time for time, unless they are aligned",
                               own.name, other.duration(), own.duration()));
    if (!options.align) work.end = std::max(work.end, other.end());
    const Envelope envelope(options, work.start, work.end);
    const auto blend = [&](const Lane* a, const Lane* b, Lane& out) {
      const Item* holder = first.item((a != nullptr ? a : b)->holder);
      const double share = holder != nullptr && holder->joint >= 0 ? shares[holder->joint] : options.share;
      monitor.progress("blending", static_cast<double>(clip) / static_cast<double>(outline.items.size()));
      if (share > 0) blend_lane(a, b, [&](double time) { return share * envelope.at(time); }, envelope, work, out);
    };
    for (std::size_t index = 0; index < first.outline.lanes.size(); ++index)
      if (const Lane& lane = first.outline.lanes[index]; lane.clip == clip && second_->item(lane.target) != nullptr)
        blend(&lane, second_->lane(key_of(lane)), outline.lanes[index]);
    for (const Lane& lane : second_->outline.lanes)
      if (lane.clip == clip && first.lane(key_of(lane)) == nullptr && first.item(lane.target) != nullptr &&
          (lane.via < 0 || first.item(lane.via) != nullptr))
        blend(nullptr, &lane, outline.lanes.emplace_back());
  }

  /// The second revision's keys in the first one's space and, if it must be, on its time line.
  [[nodiscard]] Keys second_keys(const Lane& lane, const ClipWork& work, const KeyFit& fit) const {
    Keys keys = lane.keys();
    if (is_posed(lane)) {
      const int kind = static_cast<int>(lane.kind);
      keys.space = spaces_in_terms_of(first, *second_, lane.target, {})[kind];
      keys = converted(std::move(keys), first.item(lane.target)->spaces[kind], fit);
    }
    const TimeMap map = work.alignment ? work.alignment->map : TimeMap();
    if (!work.alignment && !(fit.framed && second_->clip(lane.clip)->fps != fit.fps)) return keys;
    require_few_frames(0, (work.end - work.start) * fit.fps);
    std::vector<double> frames;
    for (long frame = 0; frame <= std::lround((work.end - work.start) * fit.fps); ++frame)
      frames.push_back(std::min(work.start + static_cast<double>(frame) / fit.fps, fit.framed ? HUGE_VAL : work.end));
    return resampled(keys, frames, [&](double time) { return map.to_after(time); });
  }

  /// Leaves `out` as it is where there is nothing to blend.
  void blend_lane(const Lane* a, const Lane* b, const std::function<double(double)>& share_at, const Envelope& envelope,
                  const ClipWork& work, Lane& out) const {
    const Lane& any = a != nullptr ? *a : *b;
    if ((a != nullptr && !a->read) || (b != nullptr && !b->read)) return;
    if (a != nullptr && b != nullptr && a->digest == b->digest && !work.alignment) return;
    const KeyFit fit = fit_for(first, any, {});
    Keys own = a != nullptr ? a->keys() : Keys();
    const Keys other = b != nullptr ? second_keys(*b, work, fit) : at_rest(own);
    if (a == nullptr) own = at_rest(other);
    if (own.strands.size() != other.strands.size() || !is_edited(own, other, fit.tolerance / 100)) return;
    std::vector<double> times = {work.start};
    own.add_times(times);
    other.add_times(times);
    envelope.add_times(times, fit.fps, work.start, work.end);
    settle_times(times);
    const std::vector<bool> differs = differing_keys(own, other, times);
    std::vector<Source> sources;
    sources.reserve(times.size());
    for (std::size_t cell = 0; cell < times.size(); ++cell) {
      const auto share = [&](std::size_t at) { return share_at(times[std::min(at, times.size() - 1)]); };
      const bool at_a_cut = !fit.framed && cell > 0 && (share(cell - 1) == 0 || share(cell + 1) == 0);
      sources.push_back(!differs[cell] || share(cell) == 0 ? Source::First
                        : share(cell) == 1 && !at_a_cut    ? Source::Second
                                                           : Source::Computed);
    }
    if (std::ranges::count(sources, Source::First) == std::ssize(sources)) return;
    const auto mixed = [&](double time) {
      return own.space.mix(own.common_at(time), other.common_at(time), share_at(time));
    };
    Keys made = splice(own, other, times, std::move(sources), mixed, fit);
    out = std::ranges::all_of(made.strands, &Strand::empty) && made.strands.size() == 1 ? Lane()
                                                                                        : patched(any, std::move(made));
  }

  std::unique_ptr<Edition> second_;
};

Blend::Blend(const std::filesystem::path& first, const std::filesystem::path& second, const Monitor& monitor)
    : state_(std::make_unique<State>(first, second, monitor)) {}
Blend::Blend(Blend&&) noexcept = default;
Blend& Blend::operator=(Blend&&) noexcept = default;
Blend::~Blend() = default;

Character Blend::result(const BlendOptions& options, const Monitor& monitor) const {
  const Outline outline = state_->blended(options, monitor);
  return reread(state_->first, &outline);
}

void Blend::save(const BlendOptions& options, const std::filesystem::path& file, const Monitor& monitor) const {
  const Outline outline = state_->blended(options, monitor);
  save_edition(state_->first, &outline, {.file = file}, monitor);
}

}  // namespace gambol
