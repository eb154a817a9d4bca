#pragma once

#include <filesystem>

#include "gambol/io/io.h"

namespace gambol {

/// Adds the clips of an animation file to a character that has the same skeleton. Joints are bound by name, and
/// nodes that only one side has are allowed for. A clip with no useful name, such as "Take 001", is named after
/// the file. Morph targets that the clips need are added to the base's meshes.
void add_clips(Character& base, const std::filesystem::path& file, const LoadOptions& options = {},
               const Monitor& monitor = {});

}  // namespace gambol
