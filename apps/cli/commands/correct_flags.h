#pragma once

#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/input.h"
#include "gambol/correct/correct_files.h"
#include "gambol/correct/heat_map.h"

namespace gambol::cli {

/// The flags with which `correct` reads a mesh over time.
struct ShotFlags {
  InputFlags input;
  std::optional<double> time, fps;
  std::optional<int> frame;

  /// `use` starts the help of --time and --frame.
  void add_to(Command& command, const std::string& use) {
    command.option("--time", time, use + " the frame at this time, in seconds")
        .option("--frame", frame, use + " the frame with this number")
        .option("--fps", fps, "Frames a second; the clip's own, or 30 for PC2 and sequences");
    input.add_reading_to(command);
  }

  [[nodiscard]] MeshShotOptions options() const {
    return {.load = input.options(), .clip = input.clip, .fps = fps, .time = time, .frame = frame};
  }
};

/// Warns of each, and returns them for --json.
inline Json report_contradictions(std::span<const Contradiction> contradictions, const std::filesystem::path& set) {
  Json all = Json::array();
  for (const Contradiction& found : contradictions) {
    console().warn({set}, describe(found));
    all.push_back({{"older", found.older}, {"newer", found.newer}, {"difference", found.difference}});
  }
  return all;
}

}  // namespace gambol::cli
