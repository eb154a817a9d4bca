#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "cli/console.h"
#include "gambol/io/animator_scene.h"
#include "gambol/io/detail/inputs.h"
#include "gambol/io/io.h"
#include "gambol/starter/game_moves.h"

namespace gambol::cli {
namespace {

struct Arguments {
  std::filesystem::path mix;
  std::filesystem::path output;
  std::optional<double> fps;
  std::optional<double> duration;
  bool json = false;
};

Json describe(const BakedMix& baked) {
  Json events = Json::array();
  for (const BakedEvent& event : baked.events)
    events.push_back(
        {{"name", event.name}, {"animation", event.animation}, {"time", event.time}, {"weight", event.weight}});
  return {{"name", baked.clip.name}, {"duration", baked.clip.duration()}, {"fps", baked.clip.fps}, {"events", events}};
}

BakedMix bake_file(const AnimatorFile& file, const Arguments& arguments) try {
  BakeOptions options = file.baking;
  if (arguments.fps) options.fps = *arguments.fps;
  if (arguments.duration) options.duration = arguments.duration;
  return bake(file, options, console());
} catch (const Error& error) {
  throw error.within({arguments.mix});
}

void warn_of_late_cues(const AnimatorFile& file, const Arguments& arguments) {
  const double end = file.baking.duration.value_or(INFINITY);
  const auto late = std::ranges::find_if(file.setup.cues, [&](const Cue& cue) { return cue.time > end; });
  if (late != file.setup.cues.end())
    console().warn({arguments.mix}, fmt::format("the cue at {:g} s comes after the end, at {:g} s", late->time, end));
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  command.required("MIX", arguments.mix, "The animator file to play")
      .required("-o,--output", arguments.output, "The file to write")
      .option("--fps", arguments.fps, "Frames per second, over the file's")
      .option("--duration", arguments.duration, "Seconds to play, over the file's")
      .flag("--json", arguments.json, "Print the clip's length and the events as JSON");
  command.on_run([&arguments] {
    require_writable(arguments.output);
    const AnimatorFile file =
        load_animator(arguments.mix, {.built_in = {{"@starter", starter_with_game_moves}}}, console());
    detail::require_no_part_of(file, arguments.output);
    const BakedMix baked = bake_file(file, arguments);
    if (!arguments.duration) warn_of_late_cues(file, arguments);
    Character result = *file.character;
    result.clips = {baked.clip};
    save(result, arguments.output, {}, console());
    if (arguments.json)
      print_json(describe(baked));
    else
      print_text("Wrote {}: {:.3f} s at {:g} fps, {} events\n", arguments.output.string(), baked.clip.duration(),
                 baked.clip.fps, baked.events.size());
    return kDone;
  });
}

const Registration registration("bake", "Play a saved animator and write the result as a clip", define);

}  // namespace
}  // namespace gambol::cli
