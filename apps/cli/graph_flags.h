#pragma once

#include "cli/input.h"
#include "gambol/shot/solve_shot.h"

namespace gambol::cli {

/// The flags with which `graph` and `solve` build a graph. They win over the shot file.
struct GraphFlags {
  InputFlags input;
  std::optional<double> density;
  std::filesystem::path cache = default_graph_cache();
  bool no_cache = false;
  bool no_mirror = false;

  void add_to(Command& command) {
    input.add_convention_to(command);
    command.option("--clip", input.clip, "Use only the clip with this name from each file")
        .option("--density", density, "How many transitions to keep, from 0.1 to 8 (default 1)")
        .flag("--no-mirror", no_mirror, "Do not add each clip's mirror image")
        .option("--cache", cache, "The folder in which graphs are remembered")
        .flag("--no-cache", no_cache, "Neither read nor write the cache");
  }

  [[nodiscard]] MotionGraph build(Shot shot, const Monitor& monitor) const {
    const LoadOptions given = input.options();
    for (ClipEntry& entry : shot.library.clips) {
      if (given.unit) entry.load.unit = given.unit;
      if (given.up) entry.load.up = given.up;
      if (!input.clip.empty()) entry.clip = input.clip;
    }
    if (density) shot.density = static_cast<float>(*density);
    if (no_mirror) shot.library.options.mirror = false;
    return build_graph(shot, no_cache ? std::filesystem::path() : cache, monitor);
  }
};

}  // namespace gambol::cli
