#pragma once

#include "gambol/shot/detail/attempt.h"

namespace gambol::detail {

/// Puts a motion whose path is settled on the ground, and locks its feet. A path that leaves the ground, or meets
/// more of a step than its clips can take, is an error.
[[nodiscard]] AgentTake finish(const Tables& tables, const Agent& agent, Attempt attempt, const SolveOptions& options);

/// Gives the attempt's fit the refusal or warning that its path earns on the ground, unless it has one already.
void judge_on_ground(const Tables& tables, Attempt& attempt, const SolveOptions& options);

/// Foot corrections for any figure whose frames have been carried along a finished path and raised by `height`, which
/// is empty on a floor at y = 0. The frames are measured from `origin`, in units of `scale` metres.
[[nodiscard]] std::vector<FootCorrection> plan_feet(const Figure& figure, const Frames& carried,
                                                    std::span<const Planted> contacts, const SoleHeights& soles,
                                                    std::span<const float> height, const Ground* ground,
                                                    const Vec2& origin, float scale);

}  // namespace gambol::detail
