#include "gambol/diff/time_map.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "gambol/core/error.h"

namespace gambol {
namespace {

using Knot = TimeMap::Knot;

double follow(std::span<const Knot> knots, double time, double Knot::* from, double Knot::* to) {
  if (knots.empty()) return time;
  const auto next = std::ranges::upper_bound(knots, time, {}, from);
  if (next == knots.begin()) return knots.front().*to + (time - knots.front().*from);
  const Knot& last = next[-1];
  if (next == knots.end()) return last.*to + (time - last.*from);
  return last.*to + (time - last.*from) * ((*next).*to - last.*to) / ((*next).*from - last.*from);
}

}  // namespace

TimeMap::TimeMap(std::vector<Knot> knots) : knots_(std::move(knots)) {
  for (std::size_t index = 0; index < knots_.size(); ++index) {
    const Knot& knot = knots_[index];
    if (!std::isfinite(knot.before + knot.after) ||
        (index > 0 && (knot.after <= knots_[index - 1].after || knot.before < knots_[index - 1].before)))
      throw Error(fmt::format("knot {} of a time map does not follow the one before it", index),
                  "list finite times in order");
  }
}

double TimeMap::to_before(double after) const { return follow(knots_, after, &Knot::after, &Knot::before); }
double TimeMap::to_after(double before) const { return follow(knots_, before, &Knot::before, &Knot::after); }

TimeMap TimeMap::simplified(double seconds) const {
  if (knots_.size() < 3) return *this;
  // Each piece grows while its slope fits all the knots that it passes, which takes one pass however they lie.
  std::vector<Knot> kept = {knots_.front()};
  double least = -HUGE_VAL, most = HUGE_VAL;
  for (std::size_t index = 1; index < knots_.size(); ++index) {
    const Knot& knot = knots_[index];
    const auto slope = [&](double slack) {
      return (knot.before + slack - kept.back().before) / (knot.after - kept.back().after);
    };
    if (slope(0) < least || slope(0) > most) {
      kept.push_back(knots_[index - 1]);
      least = -HUGE_VAL;
      most = HUGE_VAL;
    }
    least = std::max(least, slope(-seconds));
    most = std::min(most, slope(seconds));
  }
  kept.push_back(knots_.back());
  return TimeMap(std::move(kept));
}

}  // namespace gambol
