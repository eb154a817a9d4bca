#pragma once

#include "gambol/shot/detail/separation.h"

namespace gambol::detail {

/// Bends and retimes solved actors so that they keep `spacing`, with every constraint still met. Returns what is left.
std::vector<Brush> keep_apart(std::span<Actor> actors, Spacing spacing, const Monitor& monitor);

/// Frees the memory of an actor's poses while it waits for many others.
void forget_poses(Actor& actor);
/// Makes them again, on the actor's present clock.
void recall_poses(Actor& actor);

}  // namespace gambol::detail
