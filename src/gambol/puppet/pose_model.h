#pragma once

#include <string>

#include "gambol/puppet/rig.h"

namespace gambol::puppet {

/// All that a `Poser` needs of a rig, for any choice of held handles, as versioned bytes that every device reads alike.
/// Their size does not depend on the mesh.
[[nodiscard]] std::string pose_model(const Rig& rig);

}  // namespace gambol::puppet
