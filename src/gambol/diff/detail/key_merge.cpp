// Each time at which any revision has a key goes to the side that changed the curve there. The spans of a comparison
// will not do for this: they reach to the keys on either side, so edits of neighbouring keys would collide.

#include "gambol/diff/detail/key_merge.h"

namespace gambol::detail {
namespace {

using Shape = Key::Shape;

constexpr double kThinning = 20;    ///< Tolerances by which dropping keys may move a baked curve.
constexpr double kBakedGap = 0.11;  ///< Seconds: the most between the keys of one.
constexpr double kBriefest = 0.1;   ///< Seconds. Conflicts with less between them are one.

/// What a side did at one time.
enum class Deed : std::uint8_t {
  Nothing,
  Rewrote,  ///< Its keys are others, but within the tolerance.
  Thinned,  ///< Its curve is a little off because an exporter dropped other keys of a baked one than before.
  Bent,     ///< Its curve differs beside the key, though not on it.
  Moved,
};

bool is_edit(Deed deed) { return deed >= Deed::Bent; }

std::vector<double> times_of(std::initializer_list<const Keys*> lanes) {
  std::vector<double> times;
  for (const Keys* keys : lanes)
    if (keys != nullptr) keys->add_times(times);
  if (times.empty()) times.push_back(0);
  return times;
}

/// Slopes are part of a key only beside a cubic, and only if it states them.
bool is_same_key(const Strand& a, std::size_t i, const Strand& b, std::size_t j) {
  const Key &x = a[i], &y = b[j];
  const bool reached = i > 0 && j > 0 && a[i - 1].shape == Shape::Cubic;
  return x.time == y.time && x.value == y.value && x.shape == y.shape && x.settings == y.settings &&
         (x.shape != Shape::Cubic || ((x.automatic || x.out == y.out) && x.out_weight == y.out_weight)) &&
         (!reached || ((x.automatic || x.in == y.in) && x.in_weight == y.in_weight));
}

/// For each time, 1 for the numbers that have a key there in any revision, or none anywhere. Where each number has
/// its own keys, a moved key of X also moves the curve at Y's keys beside it, and that is no edit of those.
std::vector<Numbers> keyed_numbers(std::initializer_list<const Keys*> lanes, std::span<const double> times) {
  const std::size_t strands = std::data(lanes)[0]->strands.size();
  if (strands == 1) return {};
  std::vector<Numbers> keyed(times.size(), Numbers::Zero());
  for (int number = 0; number < static_cast<int>(strands); ++number) {
    bool constant = true;
    for (const Keys* keys : lanes)
      for (const Key& key : keys != nullptr ? std::span(keys->strands[number]) : std::span<const Key>()) {
        keyed[std::ranges::upper_bound(times, key.time) - times.begin() - 1][number] = 1;
        constant = false;
      }
    if (constant)
      for (Numbers& numbers : keyed) numbers[number] = 1;
  }
  return keyed;
}

bool differ_between(const Keys& a, const Keys& b, double from, double to, double tolerance) {
  bool straight = true;
  for (const Keys* keys : {&a, &b})
    for (std::size_t strand = 0; strand < keys->strands.size(); ++strand)
      straight = straight && keys->shape_at(strand, from).value_or(Shape::Linear) == Shape::Linear;
  return !straight &&
         (differ_at(a, b, std::lerp(from, to, 0.3), tolerance) || differ_at(a, b, std::lerp(from, to, 0.7), tolerance));
}

std::vector<Deed> deeds_of(const Keys& base, const Keys& side, std::span<const double> times, double tolerance,
                           Timing timing = Timing::Same, std::span<const Numbers> keyed = {}) {
  std::vector<Deed> deeds(times.size());
  std::vector<bool> thinned(times.size());
  for (std::size_t strand = 0; strand < base.strands.size(); ++strand) {
    const Strand &old = base.strands[strand], &own = side.strands[strand];
    for (std::size_t cell = 0, i = 0, j = 0; cell < times.size(); ++cell) {
      const double end = cell + 1 < times.size() ? times[cell + 1] : HUGE_VAL;
      if (i > 0 && j > 0 && i < old.size() && j < own.size() && end - times[cell - 1] < 2 * kBakedGap) {
        const auto apart = [](const Key& a, const Key& b) { return std::abs(a.time - b.time) > time_slack(a.time); };
        const bool on_keys = old[i].time < end && own[j].time < end;
        if (!on_keys && (apart(old[i], own[j]) || apart(old[i - 1], own[j - 1]))) thinned[cell] = true;
      }
      while (true) {
        const bool had = i < old.size() && old[i].time < end, has = j < own.size() && own[j].time < end;
        if (!had && !has) break;
        if (had != has || !is_same_key(old, i, own, j)) deeds[cell] = Deed::Rewrote;
        i += had ? 1 : 0;
        j += has ? 1 : 0;
      }
    }
  }
  for (std::size_t cell = 0; cell < times.size(); ++cell) {
    double allowed = tolerance;
    if (timing == Timing::Resampled)  // Another program may have interpolated in another way.
      allowed += tolerance + 0.1 * distance(base.space, base.common_at(times[cell > 0 ? cell - 1 : 0]),
                                            base.common_at(times[std::min(cell + 1, times.size() - 1)]));
    if (!differ_at(base, side, times[cell], allowed)) continue;
    if (keyed.empty() || keyed[cell].isZero() ||
        !(side.at(times[cell]) - base.at(times[cell])).cwiseProduct(keyed[cell]).isZero())
      deeds[cell] =
          thinned[cell] && !differ_at(base, side, times[cell], kThinning * tolerance) ? Deed::Thinned : Deed::Moved;
  }
  // Programs differ in what they do to slopes when they move keys.
  for (std::size_t cell = 0; cell + 1 < times.size() && timing == Timing::Same; ++cell) {
    Deed &left = deeds[cell], &right = deeds[cell + 1];
    if (left == Deed::Moved || right == Deed::Moved || left == Deed::Thinned || right == Deed::Thinned ||
        (left == Deed::Nothing && right == Deed::Nothing) ||
        !differ_between(base, side, times[cell], times[cell + 1], tolerance))
      continue;
    for (Deed* end : {&left, &right})
      if (*end == Deed::Rewrote) *end = Deed::Bent;
  }
  return deeds;
}

class KeyMerger {
 public:
  KeyMerger(const Keys* base, const Keys& ours, const Keys& theirs, const KeyRules& rules)
      : base_(base),
        sides_{&ours, &theirs},
        rules_(rules),
        space_(ours.space),
        times_(times_of({base, &ours, &theirs})) {
    for (const double end : {rules.from, rules.to})
      if (std::isfinite(end)) times_.push_back(end);
    settle_times(times_);
    keyed_ = keyed_numbers({&ours, &theirs, base}, times_);
    for (const int side : {0, 1})
      deeds_[side] = base == nullptr
                         ? std::vector(times_.size(), Deed::Moved)
                         : deeds_of(*base, *sides_[side], times_, rules.fit.tolerance, rules.timings[side], keyed_);
  }

  std::variant<int, Keys> run(const std::function<double(double, double)>& settle) {
    assign();
    for (Span& span : spans_) {
      span.share = settle(times_[span.first], times_[span.last]);
      const Source source = span.share == 0 ? Source::First : span.share == 1 ? Source::Second : Source::Computed;
      for (std::size_t cell = span.first; cell <= span.last; ++cell) {
        sources_[cell] = source;
        needed_[cell] = true;
      }
    }
    for (Span& span : spans_) span.fades = {plan_fade(span, -1), plan_fade(span, 1)};
    for (const int side : {0, 1})
      if (will_do(side)) return side;
    return splice(*sides_[0], *sides_[1], times_, sources_, [&](double time) { return value_at(time); }, rules_.fit);
  }

 private:
  /// The rest of an edit, which returns beside a conflict that it did not win.
  struct Fade {
    double edge = 0;
    double length = 0;
    int side = 0;
  };
  struct Span {
    std::size_t first = 0;
    std::size_t last = 0;
    double share = 0;
    std::array<Fade, 2> fades;
  };

  [[nodiscard]] bool edits(int side, std::size_t cell) const { return is_edit(deeds_[side][cell]); }
  [[nodiscard]] bool is_cut(std::size_t cell) const {
    const double time = times_[cell];
    return time < rules_.from - time_slack(time) || time > rules_.to + time_slack(time);
  }

  bool collide(std::size_t cell) {
    if (!edits(0, cell) || !edits(1, cell)) return false;
    if (apart_.empty()) apart_ = deeds_of(*sides_[0], *sides_[1], times_, rules_.fit.tolerance, Timing::Same, keyed_);
    return is_edit(apart_[cell]);
  }

  void assign() {
    // A side that was only exported again has nothing to give where the other has an edit anywhere.
    std::array<bool, 2> idle{};
    for (const int side : {0, 1})
      idle[side] = std::ranges::none_of(deeds_[side], is_edit) &&
                   2 * std::ranges::count(deeds_[side], Deed::Rewrote) > std::ssize(times_);
    sources_.resize(times_.size());
    needed_.resize(times_.size());
    for (std::size_t cell = 0; cell < times_.size(); ++cell) {
      if (is_cut(cell)) {
        sources_[cell] = Source::Nobody;
        continue;
      }
      const auto weight = [&](int side) {
        const Deed deed = deeds_[side][cell];
        // A side that was sampled again has its own frames, and the other only a guess at them.
        if (deed == Deed::Rewrote && rules_.timings[side] == Timing::Resampled) return Deed::Thinned;
        return deed == Deed::Rewrote && idle[side] ? Deed::Nothing : std::min(deed, Deed::Bent);
      };
      sources_[cell] = weight(1) > weight(0) ? Source::Second : Source::First;
      needed_[cell] = weight(0) != weight(1);
      if (!collide(cell)) continue;
      if (!spans_.empty() && continues(spans_.back().last, cell))
        spans_.back().last = cell;
      else
        spans_.push_back({cell, cell});
    }
  }

  /// Two conflicts are one where an edit joins them and leaves no room for both fades.
  [[nodiscard]] bool continues(std::size_t last, std::size_t cell) const {
    const double gap = times_[cell] - times_[last];
    if (cell == last + 1 || gap < kBriefest + time_slack(times_[cell])) return true;
    if (gap >= 2 * rules_.fade) return false;
    while (++last < cell)
      if (!edits(0, last) && !edits(1, last)) return false;
    return true;
  }

  Fade plan_fade(const Span& span, int direction) {
    const std::size_t edge = direction < 0 ? span.first : span.last;
    const auto beyond = [&](std::size_t cell) { return direction < 0 ? cell - 1 : cell + 1; };
    const auto is_inside = [&](std::size_t cell) { return cell < times_.size() && !is_cut(cell); };
    std::size_t cell = beyond(edge);
    if (base_ == nullptr || !is_inside(cell) || edits(0, cell) == edits(1, cell)) return {};
    Fade fade{.edge = times_[edge], .length = rules_.fade, .side = edits(0, cell) ? 0 : 1};
    if (span.share == fade.side) return {};
    // An edit that swings through the base has moments at which it is no edit.
    const auto goes_on = [&](std::size_t at) {
      return edits(fade.side, at) || (is_inside(beyond(at)) && edits(fade.side, beyond(at)));
    };
    for (; is_inside(cell) && std::abs(times_[cell] - fade.edge) < fade.length - time_slack(fade.edge);
         cell = beyond(cell)) {
      if (!goes_on(cell) || edits(1 - fade.side, cell)) {
        fade.length = std::abs(times_[cell] - fade.edge);
        break;
      }
      sources_[cell] = Source::Computed;
      needed_[cell] = true;
    }
    return fade;
  }

  [[nodiscard]] bool will_do(int side) const {
    for (std::size_t cell = 0; cell < times_.size(); ++cell)
      if (needed_[cell] && static_cast<int>(sources_[cell]) != side) return false;
    return std::ranges::all_of(sides_[side]->strands, [&](const Strand& strand) {
      return strand.empty() || (strand.front().time >= rules_.from - time_slack(rules_.from) &&
                                strand.back().time <= rules_.to + time_slack(rules_.to));
    });
  }

  [[nodiscard]] Numbers mixed(double time, double share) const {
    return space_.mix(sides_[0]->common_at(time), sides_[1]->common_at(time), share);
  }

  /// Beside a conflict, what was settled goes on as the same change to the base, and fades into the edit there.
  [[nodiscard]] Numbers value_at(double time) const {
    auto span = std::ranges::lower_bound(spans_, time, {}, [&](const Span& each) { return times_[each.last]; });
    if (span == spans_.end() ||
        (span != spans_.begin() && time - times_[(span - 1)->last] < times_[span->first] - time))
      --span;
    const Fade& fade = span->fades[time < times_[span->first] ? 0 : 1];
    if (fade.length == 0 || (time >= times_[span->first] && time <= times_[span->last]))
      return mixed(time, span->share);
    const Numbers settled = mixed(fade.edge, span->share), then = base_->common_at(fade.edge),
                  now = base_->common_at(time);
    using Turn = Eigen::Quaterniond;
    const Numbers held =
        space_.turns() ? (Turn(now) * Turn(then).conjugate() * Turn(settled)).coeffs() : Numbers(now - then + settled);
    const double share = std::min(std::abs(time - fade.edge) / fade.length, 1.0);
    return space_.mix(held, sides_[fade.side]->common_at(time), share * share * (3 - 2 * share));
  }

  const Keys* base_;
  std::array<const Keys*, 2> sides_;
  const KeyRules& rules_;
  Space space_;
  std::vector<double> times_;
  std::vector<Numbers> keyed_;
  std::array<std::vector<Deed>, 2> deeds_;
  std::vector<Deed> apart_;  ///< Theirs against ours.
  std::vector<Source> sources_;
  std::vector<bool> needed_;  ///< Whether it matters which side a time goes to.
  std::vector<Span> spans_;
};

}  // namespace

bool is_edited(const Keys& base, const Keys& side, double tolerance) {
  std::vector<double> times = times_of({&base, &side});
  settle_times(times);
  return std::ranges::any_of(deeds_of(base, side, times, tolerance), is_edit);
}

std::vector<bool> differing_keys(const Keys& a, const Keys& b, std::span<const double> times) {
  std::vector<bool> differs;
  differs.reserve(times.size());
  for (const Deed deed : deeds_of(a, b, times, 0)) differs.push_back(deed != Deed::Nothing);
  return differs;
}

std::variant<int, Keys> merge_keys(const Keys* base, const Keys& ours, const Keys& theirs, const KeyRules& rules,
                                   const std::function<double(double, double)>& settle) {
  return KeyMerger(base, ours, theirs, rules).run(settle);
}

}  // namespace gambol::detail
