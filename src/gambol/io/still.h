#pragma once

#include "gambol/rig/character.h"

namespace gambol {

/// Every mesh as it is at `time`, deformed and in the world, with its materials: a character that any mesh format
/// can hold. `clip` may be null, for the rest pose.
[[nodiscard]] Character still_scene(const Character& character, const Clip* clip, double time);
/// The same, with normals found for any mesh that has none.
[[nodiscard]] Character shaded_still_scene(const Character& character, const Clip* clip, double time);

}  // namespace gambol
