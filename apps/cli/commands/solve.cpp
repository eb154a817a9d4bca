#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/graph_flags.h"
#include "cli/report.h"
#include "gambol/core/text.h"

namespace gambol::cli {
namespace {

struct Arguments {
  std::filesystem::path shot;
  std::filesystem::path output;
  std::string search = "beam";
  std::string cost = "path";
  std::optional<int> seed;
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
  return {{"name", agent.name},
          {"duration", rounded(agent.duration)},
          {"clips", clips},
          {"labels", labels},
          {"quality", quality}};
}

void print(const AgentReport& agent) {
  std::vector<std::string> story;
  for (const Label& label : agent.labels)
    if (label.to - label.from > 0.3 && (story.empty() || story.back() != label.name)) story.push_back(label.name);
  fmt::print("{}: {:.2f} s in {} pieces ({}); {}; strides changed by up to {:.0f}%\n", agent.name, agent.duration,
             agent.clips.size(), listed(story), footing_text(agent.footing), 100 * std::abs(agent.strain.stretch));
}

int run(Arguments& arguments) {
  require_writable(arguments.output);
  Shot shot = read_shot(arguments.shot);
  if (arguments.seed) shot.seed = static_cast<std::uint64_t>(*arguments.seed);
  arguments.options.search = arguments.search == "beam" ? SearchMethod::Beam : SearchMethod::Exact;
  arguments.options.cost = arguments.cost == "path" ? ExactCost::Path : ExactCost::Deformation;
  const SolvedShot solved = solve_shot(shot, arguments.flags.build(shot, console()), arguments.options, console());
  save(solved.scene, arguments.output, {}, console());
  Json agents = Json::array();
  for (const AgentReport& agent : solved.agents) arguments.json ? agents.push_back(describe(agent)) : print(agent);
  if (arguments.json) print_json({{"output", arguments.output.string()}, {"agents", agents}});
  return kDone;
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  command.required("SHOT", arguments.shot, "The shot file")
      .required("-o,--output", arguments.output, "The animation to write")
      .choice("--search", arguments.search, {"beam", "exact"}, "The beam search (default), or branch and bound")
      .option("--beam", arguments.options.beam_width, "States that the beam keeps (default 100)")
      .choice("--cost", arguments.cost, {"path", "deformation"}, "What the exact search minimises (default path)")
      .option("--window", arguments.options.window, "Frames that the exact search looks at together (default 90)")
      .option("--seed", arguments.seed, "Another choice between equally good motions")
      .flag("--json", arguments.json, "Print one JSON object");
  arguments.flags.add_to(command);
  command.on_run([&arguments] { return run(arguments); });
}

const Registration registration("solve", "Turn a library of clips and a few constraints into clean animation", define);

}  // namespace
}  // namespace gambol::cli
