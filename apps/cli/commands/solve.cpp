#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/cluster.h"
#include "cli/console.h"
#include "cli/graph_flags.h"
#include "cli/report.h"
#include "gambol/core/text.h"
#include "gambol/io/take_file.h"
#include "gambol/shot/detail/inputs.h"

namespace gambol::cli {
namespace {

struct Arguments {
  std::filesystem::path shot;
  std::filesystem::path output;
  std::string search = "beam";
  std::string cost = "path";
  std::optional<int> seed;
  std::string shard;
  std::optional<std::string> scheduler;
  std::optional<int> tasks;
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
  print_text("{}: {:.2f} s in {} pieces ({}); {}; strides changed by up to {:.0f}%\n", agent.name, agent.duration,
             agent.clips.size(), listed(story), footing_text(agent.footing), 100 * std::abs(agent.strain.stretch));
}

Json describe(const CrowdReport& crowd) {
  Json quality = footing_json(crowd.footing);
  quality["pops"] = crowd.pops;
  const Likeness& likeness = crowd.likeness;
  const Json alike = {{"mean", rounded(likeness.mean)}, {"worst", rounded(likeness.worst)}, {"twins", likeness.twins}};
  return {{"name", crowd.name},
          {"agents", crowd.agents},
          {"motions", crowd.motions},
          {"strained", crowd.strained},
          {"likeness", std::isnan(likeness.mean) ? Json() : alike},
          {"quality", quality}};
}

void print(const CrowdReport& crowd) {
  print_text("{}: {} agents with {} motions, {} strained; {}", crowd.name, crowd.agents, crowd.motions, crowd.strained,
             footing_text(crowd.footing));
  if (!std::isnan(crowd.likeness.mean))  // A cluster doesn't measure it.
    print_text("; in step with a neighbour {:.1f}% of the time, {} twins", 100 * crowd.likeness.mean,
               crowd.likeness.twins);
  print_text("\n");
}

Json describe(const CloseCall& call) {
  return {{"a", call.a},
          {"b", call.b.empty() ? Json() : Json(call.b)},
          {"time", rounded(call.time)},
          {"distance", rounded(call.distance)}};
}

void print(const CloseCall& call) {
  print_text("too close: {} and {}, {:.2f} m apart at {:.2f} s\n", call.a, call.b.empty() ? "an obstacle" : call.b,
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

void check_cluster_flags(const Arguments& arguments) {
  if (arguments.scheduler && arguments.scheduler->empty())
    throw Error("--scheduler is empty", "give a Dask scheduler's address, as in tcp://HOST:8786");
  if (arguments.scheduler && !arguments.shard.empty())
    throw Error("both --scheduler and --shard are given", "leave out --shard: a cluster divides the shot itself");
  if (arguments.tasks && (!arguments.scheduler || *arguments.tasks < 1))
    throw Error(fmt::format("--tasks is {}", *arguments.tasks), "give 1 or more, together with --scheduler");
}

int run(Arguments& arguments) {
  check_cluster_flags(arguments);
  const Shard shard = shard_of(arguments);
  require_take_writable(arguments.output);
  Shot shot = read_shot(arguments.shot);
  detail::require_no_part_of(shot, arguments.output);
  require_take_writable(arguments.output, (count_agents(shot) + shard.count - 1) / shard.count);
  arguments.flags.apply_to(shot);
  if (arguments.seed) shot.seed = static_cast<std::uint64_t>(*arguments.seed);
  arguments.options.search = arguments.search == "beam" ? SearchMethod::Beam : SearchMethod::Exact;
  arguments.options.cost = arguments.cost == "path" ? ExactCost::Path : ExactCost::Deformation;
  const std::filesystem::path cache = arguments.flags.cache_folder();
  const SolvedShot solved =
      arguments.scheduler ? solve_on_cluster(shot, arguments.options, cache, *arguments.scheduler, arguments.tasks)
                          : ShotSolver(shot, cache, console()).solve(shot, arguments.options, shard, console());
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
      .option("--scheduler", arguments.scheduler, "Solve on the Dask cluster at this address, as in tcp://HOST:8786")
      .option("--tasks", arguments.tasks, "Parts to divide the shot into for --scheduler (default: 4 a worker thread)")
      .flag("--json", arguments.json, "Print one JSON object");
  arguments.flags.add_to(command);
  command.on_run([&arguments] { return run(arguments); });
}

const Registration registration("solve", "Turn a library of clips and a few constraints into clean animation", define);

}  // namespace
}  // namespace gambol::cli
