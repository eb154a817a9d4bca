#pragma once

// Things to do, each written onto the end of a score.

#include "gambol/starter/detail/score.h"

namespace gambol::detail {

/// From and to the neutral stance: breathes, rests on one leg and then the other, and glances about.
void idle(Score& score);
/// From and to the neutral stance: breathes and sways a little.
void breathe(Score& score, float seconds);
/// From and to the neutral stance: crouches, and jumps straight up from both feet.
void jump(Score& score);
/// From and to a walk or a run at `speed`: gathers, and leaps from one foot onto the other.
void leap_from_walk(Score& score, float speed);
void leap_from_run(Score& score, float speed);
/// From and to a run: a leap with both legs tucked, over a box 0.5 m high and 0.6 m deep.
void hurdle(Score& score, float speed);

/// Whole breaths between two times.
void key_breaths(Score& score, float from, float to);
/// The head goes quickly, dipping on the way, and the chest follows a little.
void key_glance(Score& score, float time, float turn, float down);

}  // namespace gambol::detail
