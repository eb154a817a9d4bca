#pragma once

#include <array>
#include <span>
#include <vector>

#include "gambol/edit/footholds.h"
#include "gambol/rig/foot_correction.h"

namespace gambol {

/// Smooth corrections that hold each planted point still and on the floor, and lift moving feet clear of it.
/// A foot planted well above the floor is held where it is.
[[nodiscard]] std::vector<FootCorrection> plan_foot_lock(const Figure& figure, const Frames& frames,
                                                         std::span<const Planted> contacts, const SoleHeights& soles);

/// The same on uneven ground: each planted foot lies on its foothold, and moving feet go over risers and not through.
[[nodiscard]] std::vector<FootCorrection> plan_foot_lock(const Figure& figure, const Frames& frames,
                                                         std::span<const Planted> contacts, const SoleHeights& soles,
                                                         const FloorBelow& floor, std::span<const Foothold> footholds);

/// Plans the corrections and applies them.
void lock_feet(const Figure& figure, Frames& frames, std::span<const Planted> contacts, const SoleHeights& soles);

}  // namespace gambol
