#include "gambol/shot/detail/remedy.h"

#include <fmt/core.h>

#include "gambol/shot/detail/actor.h"

namespace gambol::detail {
namespace {

constexpr int kMostRounds = 9;  // Each doubles the change, to about forty times the scale.

/// One number of a constraint that can be turned up or down.
struct Dial {
  double value;
  double scale;  ///< The size of a change that matters.
  double least;
  std::function<void(Constraint&, double)> set;
  std::function<std::string(double)> say;
};

/// In the order in which an artist would rather change them.
std::vector<Dial> dials_of(std::vector<Constraint> constraints, std::size_t index) {
  double time_before = 0;
  std::optional<Vec3> place_before;
  for (Constraint& earlier : std::span(constraints).first(index)) {
    if (const auto* time = time_slot(earlier)) time_before = std::max(time_before, time->value_or(0));
    if (const Vec3* place = place_in(earlier)) place_before = *place;
  }
  Constraint& own = constraints[index];
  std::vector<Dial> dials;
  if (const auto* time = time_slot(own); time != nullptr && *time)
    dials.push_back({**time, std::max(**time - time_before, 1.0), time_before,
                     [](Constraint& one, double value) { *time_slot(one) = value; },
                     [](double value) { return fmt::format("the nearest time that works is {:g} s", value); }});
  if (const auto* pace = std::get_if<PaceRule>(&own.rule))
    dials.push_back({pace->speed, std::min(pace->speed, 2.0), 0,
                     [](Constraint& one, double value) { one.rule = PaceRule{value}; },
                     [](double value) { return fmt::format("the nearest speed that works is {:g} m/s", value); }});
  if (const auto* label = std::get_if<LabelRule>(&own.rule); label != nullptr && label->to) {
    const double length = *label->to - label->from.value_or(0);
    const auto shift = [=](Constraint& one, double value) {
      std::get<LabelRule>(one.rule).from = value;
      std::get<LabelRule>(one.rule).to = value + length;
    };
    dials.push_back({label->from.value_or(0), std::max(length, 1.0), 0, shift, [=](double value) {
                       return fmt::format("the nearest span that works is from {:g} to {:g} s", value, value + length);
                     }});
  }
  if (const Vec3* place = place_in(own);
      place != nullptr && place_before && !std::holds_alternative<CurveRule>(own.rule)) {
    const Vec3 way = from_ground(on_ground(*place - *place_before));
    const auto moved = [from = *place_before,
                        along = Vec3(way.norm() > 1e-3f ? way.normalized() : Vec3::UnitZ())](double metres) -> Vec3 {
      return ((from + along * static_cast<float>(metres)) * 100).array().round() / 100;
    };
    dials.push_back({way.norm(), std::max<double>(way.norm(), 1), 0,
                     [=](Constraint& one, double value) {
                       std::visit(
                           [&](auto& rule) {
                             if constexpr (requires { rule.at; }) rule.at = moved(value);
                           },
                           one.rule);
                     },
                     [=](double value) {
                       const Vec3 at = moved(value);
                       return fmt::format("the nearest place that works is [{:g}, {:g}, {:g}]", at.x(), at.y(), at.z());
                     }});
  }
  return dials;
}

/// Steps outwards both ways, then halves the gap to the first value that works. Values are whole tenths, and
/// large ones are found to a hundredth of their size.
std::optional<double> nearest_setting(const Dial& dial, const std::function<bool(double)>& works) {
  const auto tenths = [](double value) { return std::round(value * 10) / 10; };
  std::array<double, 2> failed = {dial.value, dial.value};
  double step = 0.15 * dial.scale;
  for (int round = 0; round < kMostRounds; ++round, step *= 2)
    for (const int way : {0, 1}) {
      // Downwards, the least value is closed in on and never passed.
      double good = tenths(way == 0 ? dial.value + step : std::max(dial.value - step, (dial.least + failed[1]) / 2));
      if (good == failed[way] || good <= dial.least) continue;
      if (!works(good)) {
        failed[way] = good;
        continue;
      }
      while (std::abs(good - failed[way]) > 0.01 * good) {
        const double middle = tenths((good + failed[way]) / 2);
        if (middle == good || middle == failed[way]) break;
        (works(middle) ? good : failed[way]) = middle;
      }
      return good;
    }
  return std::nullopt;
}

}  // namespace

std::string nearest_that_works(const Agent& agent, int constraint,
                               const std::function<std::optional<Refusal>(const Agent&)>& refusal_of) {
  for (const Dial& dial : constraint < 0 ? std::vector<Dial>() : dials_of(agent.constraints, constraint)) {
    const bool is_place = place_in(agent.constraints[constraint]) != nullptr;
    bool others_too = false;
    const auto with = [&](double value, bool ends_there) {
      Agent trial = agent;
      dial.set(trial.constraints[constraint], value);
      if (ends_there) trial.constraints.resize(constraint + 1);
      return trial;
    };
    const auto works_so_far = [&](double value) { return !refusal_of(with(value, true)); };
    const auto works = [&](double value) {
      const std::optional<Refusal> refusal = refusal_of(with(value, false));
      // A later place may be refused before this one has been tried at all.
      if (refusal && (refusal->constraint <= constraint || !is_place || !works_so_far(value))) return false;
      others_too = refusal.has_value();
      return true;
    };
    // Trials are far quicker without the later constraints, which are often not to blame.
    std::optional<double> setting;
    if (is_place && constraint + 1 < std::ssize(agent.constraints) && !works_so_far(dial.value))
      setting = nearest_setting(dial, works_so_far);
    if (!setting || !works(*setting)) setting = nearest_setting(dial, works);
    if (setting) return dial.say(*setting) + (others_too ? ", and then later constraints must change too" : "");
  }
  return "no nearby value works either: change the constraints round it, or add clips that do this";
}

}  // namespace gambol::detail
