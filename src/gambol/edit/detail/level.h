#pragma once

#include <span>

#include "gambol/edit/feet.h"

namespace gambol::detail {

/// The floor that a clip was captured on, fitted as a plane through its foot plants.
struct Floor {
  Transform to_level;  ///< Makes that plane level, with planted toes at the height asked for.
  float tilt_degrees = 0;
  bool climbs = false;  ///< No gentle plane fits. `to_level` then only brings the lowest plants to the floor.
};

[[nodiscard]] Floor find_floor(const FootPaths& feet, std::span<const Planted> contacts, float toe_height);

}  // namespace gambol::detail
