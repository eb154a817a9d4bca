#pragma once

#include "gambol/rig/character.h"

namespace gambol {

/// The mannequin on a skeleton in metres that rests in a T-pose facing +Z, with generated clips at 30 fps: idling,
/// walking, running, turning, starting, stopping and jumping. Each begins and ends in a steady gait or stance that
/// others share, so a motion graph joins them all. Every call gives the same result.
[[nodiscard]] Character starter_library();

}  // namespace gambol
