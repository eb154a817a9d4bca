#include <nlohmann/json.hpp>

#include "gambol/diff/account.h"

namespace gambol {
namespace {

using Json = nlohmann::ordered_json;

double tidy(double value) { return std::round(value * 1e6) / 1e6 + 0.0; }

Json joints_json(const Comparison& all) {
  Json joints = {
      {"added", Json::array()}, {"removed", Json::array()}, {"renamed", Json::array()}, {"reparented", Json::array()}};
  for (const int joint : all.added) joints["added"].push_back(all.names_after[joint]);
  for (const int joint : all.removed) joints["removed"].push_back(all.names_before[joint]);
  for (const int joint : all.renamed)
    joints["renamed"].push_back(
        {{"from", all.names_before[all.joints.to_before[joint]]}, {"to", all.names_after[joint]}});
  const auto name = [](const std::vector<std::string>& names, int joint) {
    return joint < 0 ? Json() : Json(names[joint]);
  };
  for (const int joint : all.reparented)
    joints["reparented"].push_back({{"joint", all.names_after[joint]},
                                    {"from", name(all.names_before, all.parents_before[all.joints.to_before[joint]])},
                                    {"to", name(all.names_after, all.parents_after[joint])}});
  return joints;
}

Json change_json(const Comparison& all, const Change& change) {
  Json json = {{"joint", all.names_after[change.joint]}, {"channel", channel_name(change.channel)},
               {"from", tidy(change.span.from)},         {"to", tidy(change.span.to)},
               {"max", tidy(change.span.max)},           {"peak", tidy(change.span.peak)}};
  if (change.effect)
    json["moves"] = {{"joint", all.names_after[change.effect->joint]}, {"metres", tidy(change.effect->metres)}};
  if (change.delay) json["delay"] = tidy(*change.delay);
  if (change.channel == Channel::Weights) json["target"] = change.target;
  if (change.follows_rest) json["follows_rest"] = true;
  return json;
}

Json retime_json(const ClipComparison& clip) {
  const TimeMap map = clip.alignment.map.simplified(0.1 / clip.fps_after);
  const TimeMap::Knot &first = map.knots().front(), &last = map.knots().back();
  const double speed = last.after > first.after ? (last.before - first.before) / (last.after - first.after) : 1;
  const bool straight = map.knots().size() <= 2;
  Json json = {{"kind", straight ? (std::abs(speed - 1) < 1e-4 ? "shift" : "speed") : "warp"},
               {"shift", tidy(first.after - first.before)},
               {"speed", tidy(speed)},
               {"map", Json::array()}};
  for (const TimeMap::Knot& knot : map.knots()) json["map"].push_back({tidy(knot.before), tidy(knot.after)});
  return json;
}

Json clip_json(const Comparison& all, const ClipComparison& clip) {
  constexpr std::array kStatuses = {"same", "modified", "added", "removed"};
  Json json = {
      {"name", clip.name}, {"status", kStatuses[static_cast<std::size_t>(clip.status)]}, {"changes", Json::array()}};
  for (const Change& change : clip.changes) json["changes"].push_back(change_json(all, change));
  if (clip.renamed_from) json["renamed_from"] = *clip.renamed_from;
  if (clip.before >= 0)
    json["before"] = {{"start", tidy(clip.start_before)},
                      {"end", tidy(clip.end_before)},
                      {"duration", tidy(clip.end_before - clip.start_before)}};
  if (clip.after >= 0)
    json["after"] = {{"start", tidy(clip.start_after)},
                     {"end", tidy(clip.end_after)},
                     {"duration", tidy(clip.end_after - clip.start_after)}};
  if (!clip.alignment.map.empty()) json["retime"] = retime_json(clip);
  if (!clip.timing.empty()) json["timing"] = clip.timing;
  if (!clip.labels.empty()) json["labels"] = clip.labels;
  return json;
}

}  // namespace

std::string comparison_json(const Comparison& comparison) {
  constexpr std::array kSubjects = {"skeleton", "mesh", "vertices", "topology", "skin", "morph", "material", "other"};
  Json clips = Json::array(), rest = Json::array(), other = Json::array();
  for (const ClipComparison& clip : comparison.clips) clips.push_back(clip_json(comparison, clip));
  for (const RestChange& change : comparison.rest)
    rest.push_back({{"joint", comparison.names_after[change.joint]},
                    {"channel", change.tip ? "tip" : channel_name(change.channel)},
                    {"max", tidy(change.amount)}});
  for (const Finding& finding : comparison.findings)
    other.push_back({{"subject", kSubjects[static_cast<std::size_t>(finding.subject)]}, {"text", finding.text}});
  const Json json = {{"equivalent", comparison.equivalent()},
                     {"joints", joints_json(comparison)},
                     {"clips", std::move(clips)},
                     {"rest", std::move(rest)},
                     {"other", std::move(other)},
                     {"notes", comparison.notes}};
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace gambol
