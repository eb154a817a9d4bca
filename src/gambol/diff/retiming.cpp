#include "gambol/diff/retiming.h"

#include "gambol/diff/detail/compare_clip.h"
#include "gambol/diff/detail/key_walk.h"
#include "gambol/diff/detail/witnesses.h"

namespace gambol {
namespace {

using detail::Witness;
using Knot = TimeMap::Knot;

constexpr std::size_t kWitnessesOfAWarp = 3;  ///< With fewer, nearly any edit could pass for a change of timing.
constexpr double kExact = 4e-6;               ///< Seconds: what moves the fastest joint by a tenth of a tolerance.
constexpr std::size_t kLongTake = 10000;  ///< Frames, past which a search must first show that it is worth its cost.
constexpr std::size_t kStrideInALongTake = 7;
constexpr float kRounding = 0.2f;  ///< Tolerances: as much as rounding explains.
constexpr float kNear = 0.02f;     ///< Of a channel's activity: a pose that is recognisably the same.

/// Frames for a clip: at its own rate, but never many more than it has keys.
KeyTimes frames_of(const Clip& clip, std::span<const Witness> witnesses, const Track* Witness::* side) {
  const KeyTimes* densest = &witnesses.front().times(*(witnesses.front().*side));
  for (const Witness& witness : witnesses)
    if (const KeyTimes& times = witness.times(*(witness.*side)); times.size() > densest->size()) densest = &times;
  const double start = clip.start(), duration = clip.duration(), keys = static_cast<double>(densest->size());
  const bool sampled = densest->rate() > 0.7 * clip.fps && densest->end() - densest->start() > duration - 1e-4;
  if (sampled) return *densest;
  const double steps = std::clamp(std::round(duration * clip.fps), 1.0, 4096 + 4 * keys);
  return KeyTimes::even(start, steps / duration, static_cast<std::size_t>(steps) + 1);
}

/// How badly a map explains the later clip.
struct Misfit {
  double differing = 0;   ///< The share of values that are over the tolerance.
  double distance = 0;    ///< Their mean difference, as a share of each channel's activity.
  double overlap = 0;     ///< The share of the later clip that was judged.
  float usual_worst = 0;  ///< The largest difference, in tolerances, but for the few channels that may be edited.
  std::vector<std::size_t> strange_frames;  ///< In which at least half of the moving channels differ.
};

class Search {
 public:
  Search(std::vector<Witness> witnesses, const Clip& before, const Clip& after, double same_time)
      : witnesses_(std::move(witnesses)),
        early_(frames_of(before, witnesses_, &Witness::before)),
        late_(frames_of(after, witnesses_, &Witness::after)),
        frame_((early_.end() - early_.start()) / static_cast<double>(early_.size() - 1)),
        same_time_(same_time) {}

  std::optional<Alignment> run(const Monitor& monitor) {
    const Misfit plain = misfit({});
    if (plain.strange_frames.empty() && plain.overlap > 0.999) return std::nullopt;
    std::optional<TimeMap> best;
    Misfit least = plain;
    // Simpler maps come first, and give way only to one that is much better.
    const auto consider = [&](const TimeMap& map) {
      if (map.empty() || is_identity(map)) return;
      const Misfit fit = misfit(map);
      const bool clearer =
          fit.differing < std::max(0.5 * least.differing, least.differing - 0.2) ||
          (2 * fit.strange_frames.size() < least.strange_frames.size() && fit.differing < least.differing);
      const bool exact = clearer && (fit.distance < least.distance || fit.differing < least.differing - 0.2);
      const bool close =
          fit.distance < 0.2 * least.distance && fit.distance < kNear && fit.differing <= least.differing;
      const bool fuller = fit.overlap > least.overlap && fit.differing <= least.differing && fit.differing < 0.5;
      if (fit.overlap < 0.2 || !(exact || close || fuller)) return;
      best = map;
      least = fit;
    };
    for (const TimeMap& map : simple_maps()) consider(map);
    if (!least.strange_frames.empty() && witnesses_.size() >= kWitnessesOfAWarp &&
        (late_.size() <= kLongTake || plain.overlap < 0.2 || occur_elsewhere(plain.strange_frames)))
      consider(warped(monitor));
    if (!best) return std::nullopt;
    Alignment alignment = align(*best);
    alignment.other_interpolation = least.usual_worst > kRounding;
    return alignment;
  }

 private:
  [[nodiscard]] bool is_identity(const TimeMap& map) const {
    return std::ranges::all_of(map.knots(), [&](const Knot& knot) {
      return std::abs(knot.after - knot.before) <= detail::time_slack(knot.after, same_time_);
    });
  }

  [[nodiscard]] Alignment align(const TimeMap& map) const {
    Alignment alignment{.map = map, .from = late_.start(), .to = late_.end()};
    if (map.to_before(alignment.from) < early_.start() - same_time_) alignment.from = map.to_after(early_.start());
    if (map.to_before(alignment.to) > early_.end() + same_time_) alignment.to = map.to_after(early_.end());
    alignment.resampled_frame = std::max(frame_, (late_.end() - late_.start()) / static_cast<double>(late_.size() - 1));
    return alignment;
  }

  /// The moment, moved onto an earlier frame that is within rounding of it.
  [[nodiscard]] double snapped(double time, double slack) const {
    const double key = early_[early_.locate(time + slack).key];
    return std::abs(key - time) <= slack ? key : time;
  }

  [[nodiscard]] Misfit misfit(const TimeMap& map) const {
    Misfit fit;
    double frames = 0;
    const std::size_t stride = late_.size() > kLongTake ? kStrideInALongTake : 1;
    std::vector<float> worst(witnesses_.size());
    for (std::size_t frame = 0; frame < late_.size(); frame += stride) {
      const double time = late_[frame],
                   shown = snapped(map.to_before(time),
                                   detail::time_slack(time, map.empty() ? same_time_ : detail::kSameResampledTime));
      if (shown < early_.start() - same_time_ || shown > early_.end() + same_time_) continue;
      std::size_t differing = 0;
      for (std::size_t index = 0; index < witnesses_.size(); ++index) {
        const Witness& witness = witnesses_[index];
        const float gap = witness.gap(witness.at(*witness.before, shown), witness.at(*witness.after, time)).norm();
        worst[index] = std::max(worst[index], gap);
        if (gap <= 1) continue;
        ++differing;
        fit.distance += std::min(gap / witness.activity, 0.25f);
      }
      fit.differing += static_cast<double>(differing);
      if (2 * differing >= witnesses_.size()) fit.strange_frames.push_back(frame);
      ++frames;
    }
    fit.overlap = frames / std::ceil(static_cast<double>(late_.size()) / static_cast<double>(stride));
    if (fit.overlap < 0.2) return {.differing = 1, .distance = 1, .overlap = fit.overlap, .strange_frames = {0}};
    std::ranges::sort(worst);
    fit.usual_worst = worst[(worst.size() - 1) * 5 / 6];
    fit.differing /= frames * static_cast<double>(witnesses_.size());
    fit.distance /= frames * static_cast<double>(witnesses_.size());
    return fit;
  }

  /// Whether any of a few of these later frames is far more like another earlier frame than like its own.
  [[nodiscard]] bool occur_elsewhere(std::span<const std::size_t> frames) const {
    constexpr std::size_t kTried = 12, kHeard = 6;
    const auto few = std::span(witnesses_).first(std::min(kHeard, witnesses_.size()));
    const detail::Signal early = detail::signal_of(few, &Witness::before, early_);
    for (std::size_t attempt = 0; attempt < std::min(kTried, frames.size()); ++attempt) {
      const std::size_t frame = frames[(2 * attempt + 1) * frames.size() / (2 * std::min(kTried, frames.size()))];
      const KeyTimes moment = KeyTimes::even(late_[frame], 1, 1);
      const Eigen::VectorXf pose = detail::signal_of(few, &Witness::after, moment);
      const float own = (detail::signal_of(few, &Witness::before, moment) - pose).lpNorm<1>();
      if ((early.colwise() - pose).cwiseAbs().colwise().sum().minCoeff() < 0.4f * own) return true;
    }
    return false;
  }

  /// Each key to the key of the same number, where curves have as many as before and they agree on the order.
  [[nodiscard]] TimeMap key_to_key() const {
    std::vector<Knot> knots;
    for (const Witness& witness : witnesses_) {
      const KeyTimes &from = witness.times(*witness.before), &to = witness.times(*witness.after);
      if (from.size() != to.size() || (from.size() == early_.size() && knots.size() >= from.size())) continue;
      for (std::size_t key = 0; key < from.size(); ++key) knots.push_back({from[key], to[key]});
    }
    std::ranges::stable_sort(knots, {}, &Knot::after);
    std::vector<Knot> rising;
    for (const Knot& knot : knots)
      if (rising.empty() || (knot.after > rising.back().after + kExact && knot.before > rising.back().before))
        rising.push_back(knot);
    return TimeMap(std::move(rising)).simplified(detail::time_slack(late_.end(), kExact));
  }

  [[nodiscard]] std::vector<TimeMap> simple_maps() const {
    const Knot first{early_.start(), late_.start()}, last{early_.end(), late_.end()};
    const double shared = std::min(last.before - first.before, last.after - first.after);
    std::vector<TimeMap> maps = {TimeMap({first, {first.before + shared, first.after + shared}})};
    if (std::abs(last.before - first.before - (last.after - first.after)) > same_time_) {
      maps.push_back(TimeMap({{last.before - shared, last.after - shared}, last}));
      maps.push_back(TimeMap({first, last}));
    }
    if (TimeMap keyed = key_to_key(); keyed.knots().size() > 2) maps.push_back(std::move(keyed));
    return maps;
  }

  struct Match {
    double time = 0;
    float gap = 0;          ///< Summed over the channels, as shares of their activity.
    std::size_t exact = 0;  ///< How many channels agree within the tolerance.
    bool known = false;     ///< Most channels are near, so the later frame does show this moment.
  };

  [[nodiscard]] Match judge(std::span<const Vec4> pose, double time) const {
    Match match{.time = time};
    std::size_t near = 0;
    for (std::size_t index = 0; index < pose.size(); ++index) {
      const Witness& witness = witnesses_[index];
      const float gap = witness.gap(witness.at(*witness.before, time), pose[index]).norm();
      if (gap > 0.2f) match.gap += gap / witness.activity;
      match.exact += gap <= 1 ? 1 : 0;
      near += gap <= std::max(1.0f, kNear * witness.activity) ? 1 : 0;
    }
    match.known = 2 * near > pose.size();
    return match;
  }

  /// Where between two moments the pose lies. Each channel has its say by how far it moves, and the median ignores
  /// those that were edited.
  [[nodiscard]] double project(std::span<const Vec4> pose, double from, double to) const {
    std::vector<std::pair<float, float>> votes;
    float total = 0;
    for (std::size_t index = 0; index < pose.size(); ++index) {
      const Witness& witness = witnesses_[index];
      const Vec4 start = witness.at(*witness.before, from), step = witness.gap(start, witness.at(*witness.before, to));
      if (step.norm() < 1e-3f) continue;
      votes.emplace_back(witness.gap(start, pose[index]).dot(step) / step.squaredNorm(),
                         step.norm() / witness.activity);
      total += votes.back().second;
    }
    std::ranges::sort(votes);
    for (float sum = 0; const auto& [share, weight] : votes) {
      sum += weight;
      if (2 * sum >= total) return std::lerp(from, to, static_cast<double>(std::clamp(share, 0.0f, 1.0f)));
    }
    return from;
  }

  /// The moment near earlier frame `shown` that a later frame shows. `expected` wins a tie, as in a still.
  [[nodiscard]] Match refine(std::size_t frame, std::size_t shown, double expected) const {
    std::vector<Vec4> pose;
    pose.reserve(witnesses_.size());
    for (const Witness& witness : witnesses_) pose.push_back(witness.at(*witness.after, late_[frame]));
    Match best = judge(pose, std::clamp(expected, early_.start(), early_.end()));
    const auto attempt = [&](double time) {
      const Match match = judge(pose, time);
      // Edited channels must not pull the match away from a moment at which the others agree.
      const bool decided = match.exact != best.exact && 2 * std::max(match.exact, best.exact) > pose.size();
      if (decided ? match.exact > best.exact : match.gap < best.gap) best = match;
    };
    if (best.gap > 0) attempt(early_[shown]);
    for (std::size_t key = shown - std::min<std::size_t>(shown, 2); key <= shown + 1 && key + 1 < early_.size(); ++key)
      if (best.gap > 0) attempt(project(pose, early_[key], early_[key + 1]));
    // A curve bends between frames, so the chord's answer is only near.
    if (best.gap > 0) attempt(project(pose, best.time - frame_ / 8, best.time + frame_ / 8));
    best.time = snapped(std::clamp(best.time, early_.start(), early_.end()), kExact);
    return best;
  }

  [[nodiscard]] TimeMap warped(const Monitor& monitor) const {
    const auto path = detail::warp(detail::signal_of(witnesses_, &Witness::before, early_),
                                   detail::signal_of(witnesses_, &Witness::after, late_), detail::Warp::Edit, monitor);
    std::vector<Knot> knots;
    double speed = 1;
    for (const auto& [shown, frame] : path) {
      if (frame % 4096 == 4095) monitor.progress("matching frames", frame / static_cast<double>(path.size()));
      const double time = late_[frame];
      const Knot last = knots.empty() ? Knot{early_[shown], time} : knots.back();
      const Match match = refine(frame, shown, last.before + speed * (time - last.after));
      if (!match.known) continue;
      if (!knots.empty()) speed = std::max(0.0, match.time - last.before) / (time - last.after);
      knots.push_back({knots.empty() ? match.time : std::max(match.time, last.before), time});
    }
    if (knots.size() < 3) return {};
    return TimeMap(std::move(knots)).simplified(kExact);
  }

  std::vector<Witness> witnesses_;
  KeyTimes early_, late_;
  double frame_;
  double same_time_;
};

}  // namespace

std::optional<Alignment> detail::find_retiming(const MotionPair& motions, const Pairing& joints,
                                               const Tolerances& tolerances, const Monitor& monitor) {
  std::vector<Witness> witnesses = call_witnesses(motions.before, motions.after, joints, tolerances);
  if (witnesses.empty()) return std::nullopt;
  return Search(std::move(witnesses), *motions.clip_before, *motions.clip_after, tolerances.seconds).run(monitor);
}

std::optional<Alignment> find_retiming(const Character& before, const Clip& clip_before, const Character& after,
                                       const Clip& clip_after, const Pairing& joints, const Tolerances& tolerances,
                                       const Monitor& monitor) {
  const detail::Counterpart counterpart(before, after, joints);
  return detail::find_retiming(counterpart.motions(clip_before, clip_after), joints, tolerances, monitor);
}

}  // namespace gambol
