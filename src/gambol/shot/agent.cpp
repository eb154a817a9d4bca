#include "gambol/shot/agent.h"

#include <fmt/core.h>

namespace gambol {
namespace {

std::string text_of(const Vec3& point) { return fmt::format("[{:g}, {:g}, {:g}]", point.x(), point.y(), point.z()); }
std::string when(const std::optional<double>& time) { return time ? fmt::format(" at {:g} s", *time) : ""; }

std::string text_of(const PositionRule& rule) { return "position " + text_of(rule.at) + when(rule.time); }
std::string text_of(const DirectionRule& rule) { return "direction " + text_of(rule.facing) + when(rule.time); }
std::string text_of(const CurveRule& rule) {
  return fmt::format("curve of {} points{}", rule.points.size(), when(rule.time));
}
std::string text_of(const PaceRule& rule) { return fmt::format("pace {:g} m/s", rule.speed); }
std::string text_of(const LabelRule& rule) {
  const std::string span = rule.to ? fmt::format(" from {:g} to {:g} s", rule.from.value_or(0), *rule.to) : "";
  return "label \"" + rule.label + "\"" + span + (rule.at ? " at " + text_of(*rule.at) : "") + when(rule.time);
}

}  // namespace

std::string describe(const Constraint& constraint) {
  const std::string text = std::visit([](const auto& rule) { return text_of(rule); }, constraint.rule);
  return constraint.name.empty() ? text : "\"" + constraint.name + "\", " + text;
}

}  // namespace gambol
