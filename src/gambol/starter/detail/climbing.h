#pragma once

// Changes of level, each written onto the end of a score.

#include "gambol/starter/detail/score.h"

namespace gambol::detail {

/// One stair of 0.17 m by 0.28 m.
[[nodiscard]] Gait on_stairs(bool up);
/// From a walk: slows, and takes the first two stairs.
Score& enter_stairs(Score& score, bool up);
/// From the last stair to a walk.
Score& leave_stairs(Score& score, bool up);

/// From and to the neutral stance: onto a box 0.5 m high, one foot after the other or from both.
void step_up(Score& score);
void jump_up(Score& score);
/// From and to the neutral stance: off an edge just ahead of the toes.
void jump_down(Score& score, float drop);
/// The same, as far as the crouch that it lands in.
Score& drop_off(Score& score, float drop);

}  // namespace gambol::detail
