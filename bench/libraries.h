#pragma once

#include "gambol/graph/library.h"

namespace gambol::bench {

/// CMU subject 16 if the corpus has it, else the starter clips. They are repeated, each time at another tempo, until
/// they and their mirror images have `frames` frames or more.
std::vector<SourceClip> source_clips(int frames = 0);

}  // namespace gambol::bench
