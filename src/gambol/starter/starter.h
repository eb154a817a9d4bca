#pragma once

#include "gambol/rig/character.h"

namespace gambol {

/// The mannequin on a skeleton in metres that rests in a T-pose facing +Z, with generated clips at 30 fps: idling,
/// walking, running, turning, jumping and climbing, and labelled ones for fights and stadiums. Each begins and ends in
/// a steady gait or posture that others share, so a motion graph joins them all. Every call gives the same result.
[[nodiscard]] Character starter_library();

}  // namespace gambol
