#pragma once

#include <filesystem>

#include "gambol/rig/joint_map.h"

namespace gambol {

/// Reads a map file, as docs/retarget.md describes it. Its names are checked when it meets the skeletons.
[[nodiscard]] JointMap read_joint_map(const std::filesystem::path& file);

}  // namespace gambol
