#pragma once

#include "gambol/rig/character.h"

namespace gambol {

/// An artist's mannequin fitted to any two-legged skeleton whose rest pose stands upright, with flat feet, on y = 0.
/// The arms may hang or be held out, and toes, head and arms may be missing.
/// Returns the same skeleton with one mesh, one skin and one part, held by joint 0.
[[nodiscard]] Character make_mannequin(const Skeleton& skeleton);

}  // namespace gambol
