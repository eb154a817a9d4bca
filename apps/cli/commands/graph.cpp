#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/graph_flags.h"
#include "cli/report.h"
#include "gambol/core/files.h"
#include "gambol/core/text.h"
#include "gambol/graph/map_picture.h"

namespace gambol::cli {
namespace {

struct Arguments {
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path map;
  GraphFlags flags;
  bool json = false;
};

Shot shot_of(const std::vector<std::filesystem::path>& inputs) {
  if (inputs.size() == 1 && extension_of(inputs[0]) == ".json") return read_shot(inputs[0]);
  Shot shot;
  for (const auto& input : inputs) shot.libraries[0].spec.clips.push_back({.files = input});
  return shot;
}

MotionGraph graph_of(const Arguments& arguments) {
  Shot shot = shot_of(arguments.inputs);
  arguments.flags.apply_to(shot);
  try {
    return build_graph(shot.libraries[0], arguments.flags.cache_folder(), console());
  } catch (const Error& error) {
    throw error.within({shot.file});
  }
}

Json describe(const MotionGraph& graph) {
  const Library& library = graph.library();
  Json clips = Json::array(), actions = Json::array(), dropped = Json::array();
  for (const LibraryClip& clip : library.clips)
    clips.push_back({{"name", clip.name},
                     {"mirrored", clip.mirrored},
                     {"frames", clip.count},
                     {"floor_tilt", rounded(clip.tilt_degrees)}});
  for (const Action& action : library.actions) {
    const LibraryClip& clip = library.clips[library.frames[action.peak].clip];
    actions.push_back({{"label", library.labels[action.label]},
                       {"clip", clip.name},
                       {"mirrored", clip.mirrored},
                       {"from", rounded(clip.time_of(action.first))},
                       {"to", rounded(clip.time_of(action.last - 1))},
                       {"peak", rounded(clip.time_of(action.peak))},
                       {"kept", graph.is_kept(action.peak)}});
  }
  for (const Dropped& part : graph.dropped())
    dropped.push_back(
        {{"clip", part.clip}, {"from", rounded(part.from)}, {"to", rounded(part.to)}, {"reason", part.reason}});
  return {{"frames", library.size()},
          {"frames_kept", graph.frames_kept()},
          {"transitions", graph.transitions().size()},
          {"labels", graph.labels()},
          {"cached", graph.came_from_cache()},
          {"clips", clips},
          {"actions", actions},
          {"dropped", dropped}};
}

void print(const MotionGraph& graph) {
  const Library& library = graph.library();
  if (std::vector<Dropped> dropped = graph.dropped(); !dropped.empty()) {
    const std::size_t scraps = std::erase_if(dropped, [](const Dropped& part) { return part.to - part.from < 0.09; });
    print_text("Dropped:\n");
    for (const Dropped& part : dropped)
      print_text("  {}, {:.2f} to {:.2f} s: {}\n", part.clip, part.from, part.to, part.reason);
    if (scraps > 0)
      print_text("  {} of a frame or two, which --json lists\n",
                 scraps == 1 ? "1 scrap" : fmt::format("{} scraps", scraps));
  }
  const auto mirrored = std::ranges::count(library.clips, true, &LibraryClip::mirrored);
  print_text("{} clips{}: {} frames at {} a second, {} kept ({:.1f}%), {} transitions\n",
             std::ssize(library.clips) - mirrored, mirrored > 0 ? " and their mirror images" : "", library.size(),
             kLibraryRate, graph.frames_kept(), 100.0 * graph.frames_kept() / library.size(),
             graph.transitions().size());
  print_text("Labels: {}\n", listed(graph.labels(), 64));
}

int run(const Arguments& arguments) {
  if (!arguments.map.empty() && extension_of(arguments.map) != ".png")
    throw Error({arguments.map}, "the map is a PNG picture", "end its name with .png");
  const MotionGraph graph = graph_of(arguments);
  if (!arguments.map.empty()) save_png(draw_transition_map(graph), arguments.map);
  arguments.json ? print_json(describe(graph)) : print(graph);
  return kDone;
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  command.required("CLIPS", arguments.inputs, "Clips, folders of clips, or one shot file")
      .option("--map", arguments.map, "Draw the transition map to this PNG")
      .flag("--json", arguments.json, "Print one JSON object");
  arguments.flags.add_to(command);
  command.on_run([&arguments] { return run(arguments); });
}

const Registration registration("graph", "Build a library's motion graph and say what it keeps and drops", define);

}  // namespace
}  // namespace gambol::cli
