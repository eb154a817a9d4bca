#pragma once

// To, on and from the floor, each written onto the end of a score that faces +Z.

#include "gambol/starter/detail/score.h"

namespace gambol::detail {

/// From the neutral stance: is hit from the front, staggers, and ends on the back.
Score& fall(Score& score);
/// Breathes where `fall` left off.
Score& lie(Score& score, float seconds);
/// From lying to the neutral stance: sits up, draws the feet in, and pushes off the floor into a squat.
Score& get_up(Score& score);

}  // namespace gambol::detail
