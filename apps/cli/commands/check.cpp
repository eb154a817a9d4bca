#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/input.h"
#include "cli/report.h"
#include "gambol/edit/quality.h"
#include "gambol/shot/ground.h"

namespace gambol::cli {
namespace {

struct Arguments {
  std::filesystem::path file;
  std::filesystem::path ground;
  InputFlags flags;
  bool json = false;
};

Json describe(const Skeleton& skeleton, const Clip& clip, const MotionReport& report) {
  Json result = {{"clip", clip.name}, {"name", report.name}};
  if (report.footing) result.update(footing_json(*report.footing));
  result["pops"] = result["glitches"] = Json::array();
  for (const Pop& pop : report.pops)
    result[pop.glitch ? "glitches" : "pops"].push_back({{"time", rounded(clip.start() + pop.frame / 30.0)},
                                                        {"joint", skeleton[pop.joint].name},
                                                        {"cm", rounded(100 * pop.metres)},
                                                        {"degrees", rounded(pop.degrees)}});
  result["faults"] = report.faults;
  return result;
}

void print(const Clip& clip, const MotionReport& report) {
  print_text("{}, {}: {}\n", clip.name, report.name, report.footing ? footing_text(*report.footing) : "no feet");
  for (const std::string& fault : report.faults) print_text("  {}\n", fault);
}

FloorBelow floor_for(const Arguments& arguments, const std::optional<Take>& take) {
  if (!arguments.ground.empty()) return floor_below(load_ground(arguments.ground));
  if (take)
    for (const Scenery& piece : take->scenery())
      if (piece.name == "ground") return floor_below(Ground(*piece.character));
  return {};
}

int run(const Arguments& arguments) {
  const std::optional<Take> take = arguments.flags.load_take(arguments.file);
  Character character = take ? Character() : arguments.flags.load(arguments.file);
  if (take ? take->agents().empty() : character.clips.empty())
    throw Error({arguments.file}, "there is no animation in it", "use a file that has a clip");
  const FloorBelow floor = floor_for(arguments, take);
  Json figures = Json::array();
  bool clean = true;
  // A take is posed an agent at a time. Without --json, the lines that are printed show the progress.
  for (std::size_t part = 0, parts = take ? take->agents().size() : 1; part < parts; ++part) {
    console().progress("checking", arguments.json ? static_cast<double>(part + 1) / static_cast<double>(parts) : 1);
    if (take) character = bare_scene(*take, take->agents()[part]);
    for (const Clip& clip : character.clips)
      for (const MotionReport& report : check_clip(character.skeleton, clip, floor)) {
        clean = clean && report.faults.empty();
        if (arguments.json)
          figures.push_back(describe(character.skeleton, clip, report));
        else
          print(clip, report);
      }
  }
  if (arguments.json)
    print_json({{"clean", clean}, {"figures", figures}});
  else if (clean)
    print_text("clean\n");
  return clean ? kDone : kCheckFailed;
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  command.required("FILE", arguments.file, "Any animation")
      .option("--ground", arguments.ground, "Measure the feet against this mesh; a take has its own")
      .flag("--json", arguments.json, "Print one JSON object");
  arguments.flags.add_to(command);
  command.on_run([&arguments] { return run(arguments); });
}

const Registration registration("check", "Find sliding and sinking feet, pops and glitched frames", define);

}  // namespace
}  // namespace gambol::cli
