#pragma once

#include "gambol/puppet/detail/silhouette.h"

namespace gambol::puppet {

struct Handles;

/// Cuts a slit where limbs that are far apart along the bones merely touch, as two shoes or a hand and a hip do, if
/// the figure stays in one piece. The handles are in cells.
void part_touching_limbs(Silhouette& shape, const Handles& handles);

}  // namespace gambol::puppet
