#pragma once

// On a seat 0.45 m high, each written onto the end of a score. The feet stay where they stood.

#include "gambol/starter/detail/score.h"

namespace gambol::detail {

/// From the neutral stance to the seated one, with the hands on the thighs, and back.
Score& sit_down(Score& score);
Score& stand_up(Score& score);
/// Leaves the seat in a hurry. It ends half way up, so that what follows can raise the arms meanwhile.
Score& spring_up(Score& score);
/// Breathes in the seated stance. `sit` labels it too.
Score& rest_seated(Score& score, float seconds);
Score& sit(Score& score, float seconds);

// Fidgets, from and to the seated stance.
void look_about(Score& score);
void lean_on_knees(Score& score);
void fold_arms(Score& score);
void jiggle(Score& score);

/// From and to the seated stance: one person's part in a stadium wave.
Score& ola_from_seat(Score& score);

}  // namespace gambol::detail
