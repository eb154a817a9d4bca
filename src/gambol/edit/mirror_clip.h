#pragma once

#include "gambol/rig/character.h"

namespace gambol {

/// One of a character's clips with left and right swapped, through the plane x = 0, and a key on each of its frames.
/// Morph targets trade curves with their twins, and "left" and "right" trade places in the names of labels.
/// Any skeleton will do: where it has no two-legged figure, twins are told by their names.
[[nodiscard]] Clip mirror_clip(const Character& character, const Clip& clip);

}  // namespace gambol
