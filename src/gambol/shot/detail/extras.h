#pragma once

// What is done for an agent of a crowd, since no one can tend each of them.

#include "gambol/shot/detail/actor.h"
#include "gambol/shot/detail/roster.h"
#include "gambol/shot/solve_shot.h"

namespace gambol::detail {

/// Searches for the motion of a crowd's agent. One that is refused tries other seeds and an easier stop, and one that
/// should stay where it is, but strays, is held to its spot.
void search_for_extra(Actor& actor, const Monitor& monitor);

/// Those who share motions and stand nearer than `radius`, unless both are marked in `seen`.
[[nodiscard]] std::vector<CloseCall> standing_too_close(std::span<const Member> members, const std::vector<bool>& seen,
                                                        float radius);

}  // namespace gambol::detail
