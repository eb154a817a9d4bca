#pragma once

#include "gambol/rig/character.h"

namespace gambol {

/// The turn that makes `up` the Y axis. From Z up, a figure that faced -Y then faces +Z.
[[nodiscard]] Quat to_y_up(UpAxis up);

/// Turns the whole character about the origin and multiplies every length by `factor`. Only the roots take the turn,
/// and lengths change in every joint, key, vertex and bind matrix, so no scale is left on any node.
void change_basis(Character& character, const Quat& turn, float factor);

}  // namespace gambol
