#pragma once

// Blows and escapes from them, each written onto the end of a score.

#include "gambol/starter/detail/score.h"

namespace gambol::detail {

/// From and to the neutral stance: steps in, and kicks forwards at the height of a belly.
void kick(Score& score);
/// From and to the neutral stance: lunges, and chops down at the height of a neck.
void strike(Score& score);
/// From and to the neutral stance: starts back from a blow.
void dodge(Score& score);
/// From a walk to a jog: ducks with the arms over the head, and bolts.
Score& duck_and_flee(Score& score);

}  // namespace gambol::detail
