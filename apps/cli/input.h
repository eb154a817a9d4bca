#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cli/command.h"
#include "gambol/io/io.h"
#include "gambol/io/take_file.h"

namespace gambol::cli {

/// The flags with which every command reads animation files.
struct InputFlags {
  std::optional<std::string> unit;
  std::optional<std::string> up;
  bool native = false;
  std::string clip;
  std::vector<std::string> agents;

  /// Adds --unit, --up, --native, --clip and --agent.
  void add_to(Command& command);
  /// The same without --agent, for jobs that read no takes.
  void add_reading_to(Command& command);
  /// Adds --unit and --up alone, for jobs that must work in metres.
  void add_convention_to(Command& command);
  [[nodiscard]] LoadOptions options() const;
  /// Loads `file`, and keeps only the clip that --clip names, if it was given. A take comes as a scene.
  [[nodiscard]] Character load(const std::filesystem::path& file) const;
  /// A take with only the agents that --agent picks, or nothing if `file` is of another kind.
  [[nodiscard]] std::optional<Take> load_take(const std::filesystem::path& file) const;
};

}  // namespace gambol::cli
