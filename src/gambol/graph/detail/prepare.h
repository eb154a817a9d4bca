#pragma once

#include "gambol/graph/library.h"

namespace gambol::detail {

/// One clip at the library's rate and on a level floor, still on its own skeleton and with its root motion.
struct PreparedClip {
  LibraryClip clip;
  Performance performance;
  std::vector<Planted> contacts;
  std::vector<bool> usable;
  std::vector<Label> labels;
  std::vector<Dropped> dropped;
  bool in_place = false;  ///< It walks or runs with no root motion.
};

/// Nothing of the performance is left where the clip is too short to use; `dropped` then says so.
[[nodiscard]] PreparedClip prepare_clip(const SourceClip& source);

/// How far over its floor a library keeps a planted toe.
[[nodiscard]] float planted_toe_height(const FootPaths& feet);

/// Lays a performance on the floor y = 0. Returns the tilt that it had, in degrees.
float level(Performance& performance, std::span<const Planted> contacts);

[[nodiscard]] Library assemble_library(std::vector<PreparedClip> clips, const LibraryOptions& options,
                                       const Monitor& monitor);

}  // namespace gambol::detail
