#pragma once

#include "gambol/rig/character.h"

namespace gambol {

/// Every mesh as it is at `time`, deformed and in the world, with its materials: a character that any mesh format
/// can hold. `clip` may be null, for the rest pose.
[[nodiscard]] Character still_scene(const Character& character, const Clip* clip, double time);
/// The same at rest, for a set. A mesh that had no normals gets none, so that the edges of stairs stay sharp.
[[nodiscard]] Character still_set(const Character& character);

}  // namespace gambol
