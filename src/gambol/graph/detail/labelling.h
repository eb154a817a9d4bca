#pragma once

#include <span>

#include "gambol/graph/library.h"

namespace gambol::detail {

/// Labels one clip of `library`, whose poses, steps and contacts are in place: first what its motion shows, then what
/// the user gave. Sets its frames' labels, speed and oddness, and adds its actions. `all` is what the user gave
/// for every clip.
void label_clip(Library& library, const LibraryClip& clip, std::span<const Label> given, std::span<const Label> all);

/// Marks travel in an unusual posture, such as with a box in the arms, as odd. It needs the whole library to compare.
void mark_odd_postures(Library& library);

/// Marks frames that are far more violent than the rest of the library as odd. They are mostly faults of the capture
/// that are too small to be glitches. `accelerations` are `landmark_accelerations` of each clip.
void mark_jolts(Library& library, const std::vector<std::vector<std::vector<float>>>& accelerations);

}  // namespace gambol::detail
