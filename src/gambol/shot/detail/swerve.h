#pragma once

#include "gambol/shot/detail/band.h"
#include "gambol/shot/detail/chance.h"

namespace gambol::detail {

/// Tries many smooth displacements of one trail round a frame, with the others held, and keeps those that trade less
/// overlap for little strain. Unlike a push, this can pass another on the far side, or let it go first.
/// `urgency` is the price of overlap.
void swerve(std::span<const Trail> trails, int trail, Band& band, int frame, const Spacing& spacing, float urgency,
            Chance chance);

}  // namespace gambol::detail
