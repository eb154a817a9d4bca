// What each correction's reference says about the weight of every other patch.

#include "gambol/correct/detail/drivers.h"
#include "gambol/correct/detail/geometry.h"
#include "gambol/tasks/detail/parallel.h"

namespace gambol::detail {
namespace {

/// Two patches with more overlap than this mend the same place.
constexpr float kSamePlace = 0.25f;
/// References nearer than this share of their distance from rest must have like sculpts.
constexpr float kNearLook = 0.08f;
/// A reference whose weight is met this well without it is left out of the fit.
constexpr float kMetAnyway = 0.001f;
/// A weight this small, at a pose whose sculpt left the place alone, is not missed.
constexpr float kFaintWeight = 0.1f;

/// Calls `visit` with the places of each point that two rising lists share.
void for_each_shared(const std::vector<int>& a, const std::vector<int>& b, const auto& visit) {
  for (std::size_t in_a = 0, in_b = 0; in_a < a.size() && in_b < b.size();) {
    if (a[in_a] == b[in_b]) visit(in_a, in_b);
    const int least = std::min(a[in_a], b[in_b]);
    in_a += a[in_a] == least ? 1 : 0;
    in_b += b[in_b] == least ? 1 : 0;
  }
}

/// Where a patch has its say, and how strongly from 0 to 1. One that moves nothing speaks for its whole region.
struct Footprint {
  explicit Footprint(const Driver& driver)
      : points(driver.local ? driver.moved : driver.region), strengths(points.size(), 1) {
    for (const Vec3& offset : driver.offsets) longest = std::max(longest, offset.norm());
    for (std::size_t place = 0; place < driver.offsets.size() && longest > 0; ++place)
      strengths[place] = driver.offsets[place].norm() / longest;
    for (const float strength : strengths) energy += square(strength);
  }

  /// About 1 if the smaller lies within the other, and 0 if they do not touch.
  [[nodiscard]] float overlap(const Footprint& other) const {
    float sum = 0;
    for_each_shared(points, other.points,
                    [&](std::size_t a, std::size_t b) { sum += strengths[a] * other.strengths[b]; });
    return sum / std::min(energy, other.energy);
  }

  std::vector<int> points;
  std::vector<float> strengths;
  float longest = 0;
  float energy = 0;
};

/// Whether the region of `wide` reaches well beyond that of `narrow`, so that it may stay idle where that one acts.
bool sees_more(const Driver& wide, const Driver& narrow) {
  float shared = 0;
  for_each_shared(wide.region, narrow.region, [&](std::size_t, std::size_t) { ++shared; });
  return shared < 0.55f * static_cast<float>(wide.region.size()) &&
         shared > 0.7f * static_cast<float>(narrow.region.size());
}

class Fitter {
 public:
  Fitter(Drivers& drivers, const CorrectionSet& set) : drivers_(drivers), set_(set), looks_(drivers.all.size()) {
    footprints_.reserve(drivers.all.size());
    for (const Driver& driver : drivers.all) footprints_.emplace_back(driver);
    for_each_in_parallel(looks_.size(), [&](std::size_t index) {
      for (const Correction& correction : set.corrections)
        looks_[index].push_back(drivers.all[index].likeness.look_of(correction.posed));
    });
  }

  void fit(int index) {
    Driver& driver = drivers_.all[index];
    std::vector<int> winners, bystanders;
    std::vector<std::pair<int, float>>
        kept;  // A correction, and the weight that this patch must have at its reference.
    for (int other = 0; other < std::ssize(set_.corrections); ++other) {
      const Correction& correction = set_.corrections[other];
      const bool at_once = correction.span.from <= driver.span.to && driver.span.from <= correction.span.to;
      if (other == driver.correction || correction.muted || correction.patches.empty() || !at_once) continue;
      const int rival = rival_in(other, index);
      if (is_on_top(other, driver.correction)) {
        if (rival >= 0) kept.emplace_back(other, weight_under(correction, driver));
      } else if (rival < 0) {
        if (!outlasts(driver.span, correction.span)) bystanders.push_back(other);
      } else if (const Verdict verdict = judge(index, rival); verdict == Verdict::Distinct) {
        driver.function.add(looks_[index][other], 0);
      } else if (verdict == Verdict::Loses) {
        winners.push_back(rival);
      }
    }
    // A sculpt that left this place alone means "no correction" if the place looks different there. If it looks like
    // this patch's own references, as the other knee may in a walk, the fix returns.
    std::erase_if(bystanders, [&](int other) {
      const Look& look = looks_[index][other];
      const float weight = std::abs(driver.function(look));
      // Mirroring must not change how the sculpted side behaves, and the two sides must behave alike.
      if (set_.corrections[other].mirrored != set_.corrections[driver.correction].mirrored)
        return weight > kFaintWeight / 5;
      return weight > kFaintWeight && driver.function.is_between_references(look);
    });
    for (const int other : bystanders) kept.emplace_back(other, 0.0f);
    for (bool changed = true; changed;) {
      changed = false;
      for (const auto& [other, weight] : kept)
        if (const Look& look = looks_[index][other]; std::abs(driver.function(look) - weight) > kMetAnyway)
          changed |= driver.function.add(look, weight);
    }
    for (const int winner : winners)
      drivers_.takeovers.push_back({index, winner, driver.function(looks_[index][drivers_.all[winner].correction])});
  }

 private:
  enum class Verdict {
    Distinct,  ///< The rival's reference is one at which this patch has no weight.
    Loses,     ///< The rival takes its place, wherever the rival acts.
    Stays      ///< The rival's reference says nothing about it.
  };

  static bool outlasts(const TimeSpan& a, const TimeSpan& b) { return a.from < b.from || a.to > b.to; }

  [[nodiscard]] bool is_on_top(int upper, int lower) const {
    return upper > lower && !set_.corrections[upper].made_on.empty();
  }

  [[nodiscard]] float weight_under(const Correction& upper, const Driver& driver) const {
    const auto found = upper.made_on.find(set_.corrections[driver.correction].name);
    return found != upper.made_on.end() && driver.patch < std::ssize(found->second) ? found->second[driver.patch] : 0;
  }

  /// The driver of `correction` that mends the same place as this one, or -1.
  [[nodiscard]] int rival_in(int correction, int index) const {
    int rival = -1;
    float most = kSamePlace;
    for (int other = 0; other < std::ssize(footprints_); ++other) {
      if (drivers_.all[other].correction != correction) continue;
      if (const float overlap = footprints_[index].overlap(footprints_[other]); overlap > most) {
        most = overlap;
        rival = other;
      }
    }
    return rival;
  }

  /// How unlike its own reference the rival's looks on this driver's region, as a share of the way from rest.
  [[nodiscard]] float unlikeness(int index, int rival) const {
    const Look& own = looks_[index][drivers_.all[index].correction];
    return (looks_[index][drivers_.all[rival].correction] - own).norm() / std::max(own.norm(), 1e-9f);
  }

  /// The longest distance between two sculpts, with the second's pose turned onto the first's.
  [[nodiscard]] float difference(const Driver& a, const Driver& b) const {
    const std::vector<Vec3>&to = set_.corrections[a.correction].posed, &from = set_.corrections[b.correction].posed;
    Vec3 centre = Vec3::Zero();
    for (const int point : a.region) centre += (to[point] - to[a.region[0]]) / static_cast<float>(a.region.size());
    Mat3 covariance = Mat3::Zero();
    for (const int point : a.region)
      covariance += (to[point] - to[a.region[0]] - centre) * (from[point] - from[a.region[0]]).transpose();
    const Mat3 turn = best_rotation(covariance);
    std::vector<Vec3> gaps = a.offsets;
    float longest = 0;
    for (std::size_t in_b = 0; in_b < b.moved.size(); ++in_b)
      if (const int in_a = place_in(a.moved, b.moved[in_b]); in_a >= 0)
        gaps[in_a] -= turn * b.offsets[in_b];
      else
        longest = std::max(longest, b.offsets[in_b].norm());
    for (const Vec3& gap : gaps) longest = std::max(longest, gap.norm());
    return longest;
  }

  Verdict judge(int index, int rival) {
    const Driver &own = drivers_.all[index], &other = drivers_.all[rival];
    const float here = unlikeness(index, rival), there = unlikeness(rival, index);
    if (is_on_top(own.correction, other.correction)) return here < kNearLook ? Verdict::Stays : Verdict::Distinct;
    // A correction for one stretch of a shot must leave no hole in those that act outside it.
    const bool own_lasts = outlasts(own.span, other.span), other_lasts = outlasts(other.span, own.span);
    if (own_lasts && (!other_lasts || own.correction < other.correction)) return Verdict::Loses;
    if (own_lasts || other_lasts) return here < kNearLook ? Verdict::Stays : Verdict::Distinct;

    if (const float apart = std::max(here, there); apart < kNearLook) {
      const bool older = own.correction < other.correction;
      const float gap = older ? difference(own, other) : difference(other, own);
      const bool disagree =
          gap > (0.05f + 4 * apart) * std::max(footprints_[index].longest, footprints_[rival].longest);
      if (disagree && older) report(own, other, gap);
      if (disagree || std::min(here, there) < 2 * kSameLook) return older ? Verdict::Loses : Verdict::Stays;
      return Verdict::Distinct;
    }
    if (there < kNearLook) return Verdict::Distinct;
    return here < kNearLook || sees_more(other, own) ? Verdict::Loses : Verdict::Distinct;
  }

  void report(const Driver& older, const Driver& newer, float gap) {
    const Contradiction found{set_.corrections[older.correction].name, set_.corrections[newer.correction].name, gap};
    for (Contradiction& known : drivers_.contradictions)
      if (known.older == found.older && known.newer == found.newer) {
        known.difference = std::max(known.difference, gap);
        return;
      }
    drivers_.contradictions.push_back(found);
  }

  Drivers& drivers_;
  const CorrectionSet& set_;
  std::vector<std::vector<Look>> looks_;  ///< By driver, of each correction's reference.
  std::vector<Footprint> footprints_;
};

}  // namespace

void fit_references(Drivers& drivers, const CorrectionSet& set) {
  Fitter fitter(drivers, set);
  for (int index = 0; index < std::ssize(drivers.all); ++index) fitter.fit(index);
}

}  // namespace gambol::detail
