#pragma once

#include <functional>

#include "cli/input.h"

namespace gambol::cli {

/// The input and output of a clip tool. Labels travel from beside the one to beside the other.
struct ClipFiles {
  std::filesystem::path input;
  std::filesystem::path output;
  InputFlags flags;

  /// Adds IN, -o, --unit, --up and --clip.
  void add_to(Command& command);
  /// Loads the input, which must have a clip, and saves what `tool` makes of it.
  void apply(const std::function<Character(Character)>& tool) const;
  /// As `apply`, for a tool that remakes each clip by itself.
  void apply_to_clips(const std::function<Clip(const Skeleton&, const Clip&)>& tool) const;
};

}  // namespace gambol::cli
