#pragma once

// What a standing crowd does, each written onto the end of a score, from and to the neutral stance.

#include "gambol/starter/detail/score.h"

namespace gambol::detail {

void cheer_with_both_arms(Score& score);
void cheer_with_fist(Score& score);
void cheer_swaying(Score& score);

struct Clapping {
  int frames;     ///< From one clap to the next.
  float height;   ///< Of the wrists above the chest joint.
  float opening;  ///< How far each hand moves.
};
void clap(Score& score, const Clapping& style);

/// One person's part in a stadium wave.
void ola(Score& score);
/// The arms and head of that, highest at `peak`.
void key_ola_arms(Channels& channels, float peak);

}  // namespace gambol::detail
