#pragma once

#include "gambol/graph/library.h"
#include "gambol/io/io.h"

namespace gambol {

/// Some files of a library.
struct ClipEntry {
  std::filesystem::path files;  ///< A file, a folder, or a pattern with `*`, `?` and `[...]`.
  std::string clip;             ///< Only the clip with this name, where a file has several.
  std::optional<double> from;
  std::optional<double> to;
  std::vector<Label> labels;  ///< Beside those stored with each file.
  LoadOptions load;
  std::string place;  ///< Where the entry was written, for messages.
};

struct LibrarySpec {
  std::vector<ClipEntry> clips;
  bool starter = false;  ///< Whether to add Gambol's own generated clips.
  LibraryOptions options;
};

/// Reads and prepares the files in parallel. A file that a pattern finds and another entry names is used as named.
[[nodiscard]] Library load_library(const LibrarySpec& spec, const Monitor& monitor = {});

}  // namespace gambol
