#include "gambol/diff/similarity.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/input.h"
#include "cli/report.h"
#include "gambol/core/files.h"

namespace gambol::cli {
namespace {

struct Arguments {
  std::filesystem::path reference;
  std::vector<std::filesystem::path> files;
  InputFlags flags;
  bool json = false;
};

Json entry_json(const Ranked& entry) {
  if (!entry.trouble.empty()) return {{"file", entry.file.string()}, {"score", 0}, {"error", entry.trouble}};
  const Similarity& found = entry.similarity;
  Json json = {{"file", entry.file.string()},
               {"clip", entry.clip},
               {"score", std::round(found.score * 10.0) / 10},
               {"degrees", rounded(found.degrees)},
               {"speed", rounded(found.speed)},
               {"worst_joints", Json::array()},
               {"worst_moments", Json::array()}};
  for (const auto& joint : found.worst_joints)
    json["worst_joints"].push_back(
        {{"joint", joint.name}, {"degrees", rounded(joint.degrees)}, {"time", rounded(joint.time)}});
  for (const auto& moment : found.worst_moments)
    json["worst_moments"].push_back({{"time", rounded(moment.time)},
                                     {"own_time", rounded(moment.own_time)},
                                     {"degrees", rounded(moment.degrees)},
                                     {"joint", moment.joint}});
  if (found.excerpt) json["excerpt"] = {{"from", rounded(found.excerpt->from)}, {"to", rounded(found.excerpt->to)}};
  return json;
}

void print(const Ranked& entry) {
  if (!entry.trouble.empty()) return print_text("    -  {}\n", entry.trouble);
  const Similarity& found = entry.similarity;
  print_text("{:5.1f}  {}", found.score, entry.file.string());
  if (entry.clip != entry.file.stem()) print_text(", clip {}", entry.clip);
  if (found.excerpt)
    print_text(", a copy of the reference from {:.2f} to {:.2f} s", found.excerpt->from, found.excerpt->to);
  else if (std::abs(found.speed - 1) > 0.005)
    print_text(", {:.2f} times as long", 1 / found.speed);
  std::string joints, moments;
  for (const auto& joint : found.worst_joints) joints += fmt::format(", {} {:.1f}°", joint.name, joint.degrees);
  for (const auto& moment : found.worst_moments)
    moments += fmt::format(", {:.2f} s (its {:.2f} s, {})", moment.time, moment.own_time, moment.joint);
  if (!joints.empty()) print_text("\n       worst joints:{}", joints.substr(1));
  if (!moments.empty()) print_text("\n       worst moments:{}", moments.substr(1));
  print_text("\n");
}

int run(const Arguments& arguments) {
  std::vector<std::filesystem::path> files;
  for (const auto& pattern : arguments.files) {
    const auto found = find_files(pattern);
    if (found.empty()) throw Error({pattern}, "there is no such file", "check its name and folder");
    files.insert(files.end(), found.begin(), found.end());
  }
  const std::vector<Ranked> ranking =
      rank_files(arguments.reference, files, arguments.flags.clip, arguments.flags.options(), console());
  if (!ranking.front().trouble.empty()) throw std::runtime_error(ranking.front().trouble);
  Json entries = Json::array();
  for (const Ranked& entry : ranking) entries.push_back(entry_json(entry));
  if (arguments.json)
    print_json({{"reference", arguments.reference.string()}, {"files", entries}});
  else
    std::ranges::for_each(ranking, print);
  return ranking.back().trouble.empty() ? kDone : kCheckFailed;
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  command.required("REFERENCE", arguments.reference, "The motion to compare with; --clip picks one of its clips")
      .required("FILES", arguments.files, "The motions to score")
      .flag("--json", arguments.json, "Print one JSON object");
  arguments.flags.add_reading_to(command);
  command.on_run([&arguments] { return run(arguments); });
}

const Registration registration("similar", "Score motions from 0 to 100 by their likeness to a reference", define);

}  // namespace
}  // namespace gambol::cli
