#pragma once

#include "gambol/correct/corrected_shot.h"
#include "gambol/draw/picture.h"

namespace gambol {

/// The frames on which corrections act most, before and after, coloured by how far each vertex moved, above a plot of
/// every weight over time.
[[nodiscard]] Picture draw_heat_map(const CorrectedShot& shot);

/// As "12.3 mm" or "1.5 m".
[[nodiscard]] std::string offset_text(float metres);

/// The heat map's colour, from 0 for a vertex that stays to 1 for the longest offset.
[[nodiscard]] Colour heat_colour(float share);

}  // namespace gambol
