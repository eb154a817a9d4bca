#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "gambol/core/monitor.h"
#include "gambol/rig/character.h"

namespace gambol {

struct LoadOptions {
  std::optional<double> unit;  ///< Metres per file unit, over what the file says or is guessed to mean.
  std::optional<UpAxis> up;
  bool native = false;  ///< Keep the file's own units and axes.
  /// BVH position channels are added to each joint's OFFSET, as MakeHuman means them, and do not replace it.
  bool relative_positions = false;
  /// Files that the file names, such as textures, may be read from outside its own folder.
  bool outside_files = false;
};

struct SaveOptions {
  std::string clip;  ///< Write only this clip. Otherwise all, or the first where a format holds only one.
};

/// Reads any known format, told by its content and then by its extension, into metres with Y up.
[[nodiscard]] Character load(const std::filesystem::path& file, const LoadOptions& options = {},
                             const Monitor& monitor = {});

/// Writes the format that the extension names. The file is replaced whole or not at all.
void save(const Character& character, const std::filesystem::path& file, const SaveOptions& options = {},
          const Monitor& monitor = {});

/// Extensions in lower case, with their dots.
[[nodiscard]] std::vector<std::string> readable_extensions();
/// Throws unless `save` knows this file's extension, so that a long job can fail before it starts.
void require_writable(const std::filesystem::path& file);

}  // namespace gambol
