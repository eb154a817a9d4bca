#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/graph_flags.h"
#include "cli/report.h"
#include "gambol/core/text.h"
#include "gambol/io/take_file.h"

namespace gambol::cli {
namespace {

struct Arguments {
  std::filesystem::path shot;
  std::filesystem::path output;
  std::string search = "beam";
  std::string cost = "path";
  std::optional<int> seed;
  std::string shard;
  SolveOptions options;
  GraphFlags flags;
  bool json = false;
};

Json describe(const AgentReport& agent) {
  Json clips = Json::array(), labels = Json::array(), quality = footing_json(agent.footing);
  for (const ClipUse& use : agent.clips)
    clips.push_back({{"clip", use.clip},
                     {"mirrored", use.mirrored},
                     {"from", rounded(use.from)},
                     {"to", rounded(use.to)},
                     {"clip_from", rounded(use.clip_from)}});
  for (const Label& label : agent.labels)
    labels.push_back({{"name", label.name}, {"from", rounded(label.from)}, {"to", rounded(label.to)}});
  quality.update({{"pops", agent.pops},
                  {"deformation", rounded(agent.strain.energy)},
                  {"stretch", rounded(agent.strain.stretch)},
                  {"tempo", rounded(agent.strain.tempo)},
                  {"bend_degrees", rounded(degrees(agent.strain.bend))}});
  return {{"name", agent.name}, {"locked", agent.locked}, {"duration", rounded(agent.duration)},
          {"clips", clips},     {"labels", labels},       {"quality", quality}};
}

void print(const AgentReport& agent) {
  std::vector<std::string> story;
  for (const Label& label : agent.labels)
    if (label.to - label.from > 0.3 && (story.empty() || story.back() != label.name)) story.push_back(label.name);
  fmt::print("{}: {:.2f} s in {} pieces ({}); {}; strides changed by up to {:.0f}%\n", agent.name, agent.duration,
             agent.clips.size(), listed(story), footing_text(agent.footing), 100 * std::abs(agent.strain.stretch));
}

Json describe(const CrowdReport& crowd) {
  Json quality = footing_json(crowd.footing);
  quality["pops"] = crowd.pops;
  const Likeness& likeness = crowd.likeness;
  return {
      {"name", crowd.name},
      {"agents", crowd.agents},
      {"motions", crowd.motions},
      {"strained", crowd.strained},
      {"likeness", {{"mean", rounded(likeness.mean)}, {"worst", rounded(likeness.worst)}, {"twins", likeness.twins}}},
      {"quality", quality}};
}

void print(const CrowdReport& crowd) {
  fmt::print("{}: {} agents with {} motions, {} strained; {}; in step with a neighbour {:.1f}% of the time, {} twins\n",
             crowd.name, crowd.agents, crowd.motions, crowd.strained, footing_text(crowd.footing),
             100 * crowd.likeness.mean, crowd.likeness.twins);
}

Json describe(const CloseCall& call) {
  return {{"a", call.a},
          {"b", call.b.empty() ? Json() : Json(call.b)},
          {"time", rounded(call.time)},
          {"distance", rounded(call.distance)}};
}

void print(const CloseCall& call) {
  fmt::print("too close: {} and {}, {:.2f} m apart at {:.2f} s\n", call.a, call.b.empty() ? "an obstacle" : call.b,
             call.distance, call.time);
}

Shard shard_of(const Arguments& arguments) {
  if (arguments.shard.empty()) return {};
  const std::string_view text = arguments.shard;
  const std::size_t slash = std::min(text.find('/'), text.size() - 1);
  const double index = parse_number(text.substr(0, slash)).value_or(-1),
               count = parse_number(text.substr(slash + 1)).value_or(0);
  if (index < 0 || index >= count || count > 1e6 || index != std::floor(index) || count != std::floor(count))
    throw Error("--shard is \"" + arguments.shard + "\"", "write I/N with I counted from 0, as in 0/4 to 3/4");
  return {static_cast<int>(index), static_cast<int>(count)};
}

int run(Arguments& arguments) {
  const Shard shard = shard_of(arguments);
  require_take_writable(arguments.output);
  Shot shot = read_shot(arguments.shot);
  require_take_writable(arguments.output, (count_agents(shot) + shard.count - 1) / shard.count);
  arguments.flags.apply_to(shot);
  if (arguments.seed) shot.seed = static_cast<std::uint64_t>(*arguments.seed);
  arguments.options.search = arguments.search == "beam" ? SearchMethod::Beam : SearchMethod::Exact;
  arguments.options.cost = arguments.cost == "path" ? ExactCost::Path : ExactCost::Deformation;
  const SolvedShot solved =
      ShotSolver(shot, arguments.flags.cache_folder(), console()).solve(shot, arguments.options, shard, console());
  save_take(solved.take, arguments.output, console());
  if (!solved.close_calls.empty())
    console().warn({shot.file}, fmt::format("{} close calls are left; more room or time would let them pass",
                                            solved.close_calls.size()));

  Json report = {{"output", arguments.output.string()}};
  const auto add = [&](const char* key, const auto& entries, auto is_printed) {
    Json& list = report[key] = Json::array();
    for (const auto& entry : entries)
      if (arguments.json)
        list.push_back(describe(entry));
      else if (is_printed(entry))
        print(entry);
  };
  const auto always = [](const auto&) { return true; };
  add("agents", solved.agents, [](const AgentReport& agent) { return agent.crowd.empty(); });
  add("crowds", solved.crowds, always);
  add("too_close", solved.close_calls, always);
  if (arguments.json) print_json(report);
  return kDone;
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  command.required("SHOT", arguments.shot, "The shot file")
      .required("-o,--output", arguments.output, "The animation or .take to write")
      .choice("--search", arguments.search, {"beam", "exact"}, "The beam search (default), or branch and bound")
      .option("--beam", arguments.options.beam_width, "States that the beam keeps (default 100)")
      .choice("--cost", arguments.cost, {"path", "deformation"}, "What the exact search minimises (default path)")
      .option("--window", arguments.options.window, "Frames that the exact search looks at together (default 90)")
      .option("--seed", arguments.seed, "Another choice between equally good motions")
      .option("--shard", arguments.shard, "I/N: solve only part I, from 0, of N; `gather` joins the parts")
      .flag("--json", arguments.json, "Print one JSON object");
  arguments.flags.add_to(command);
  command.on_run([&arguments] { return run(arguments); });
}

const Registration registration("solve", "Turn a library of clips and a few constraints into clean animation", define);

}  // namespace
}  // namespace gambol::cli
