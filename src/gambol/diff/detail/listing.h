#pragma once

#include <string>
#include <string_view>

#include "gambol/rig/character.h"

namespace gambol::detail {

/// A character as lines that each stand alone: one for each joint, mesh and material, and one for each half second
/// of each channel. They describe the motion and not the keys, so that a rewrite leaves nearly all of them as they are.
[[nodiscard]] std::string listing(const Character& character);

/// A line that differs whenever the bytes do, so that no change goes unshown.
[[nodiscard]] std::string content_line(std::string_view bytes);

}  // namespace gambol::detail
