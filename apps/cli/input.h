#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cli/command.h"
#include "gambol/io/io.h"

namespace gambol::cli {

/// The flags with which every command reads animation files.
struct InputFlags {
  std::optional<std::string> unit;
  std::optional<std::string> up;
  bool native = false;
  std::string clip;

  /// Adds --unit, --up, --native and --clip.
  void add_to(Command& command);
  /// Adds --unit and --up alone, for jobs that must work in metres.
  void add_convention_to(Command& command);
  [[nodiscard]] LoadOptions options() const;
  /// Loads `file`, and keeps only the clip that --clip names, if it was given.
  [[nodiscard]] Character load(const std::filesystem::path& file) const;
};

}  // namespace gambol::cli
