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

  void apply_to(Shot& shot) const {
    const LoadOptions given = input.options();
    for (ShotLibrary& library : shot.libraries) {
      for (ClipEntry& entry : library.spec.clips) {
        if (given.unit) entry.load.unit = given.unit;
        if (given.up) entry.load.up = given.up;
        if (!input.clip.empty()) entry.clip = input.clip;
      }
      if (density) library.density = static_cast<float>(*density);
      if (no_mirror) library.spec.options.mirror = false;
    }
  }

  [[nodiscard]] std::filesystem::path cache_folder() const { return no_cache ? std::filesystem::path() : cache; }
};

}  // namespace gambol::cli
