#pragma once

#include <string_view>

#include "gambol/puppet/rig.h"

namespace gambol::puppet {

/// Bends every joint and swings every loose handle both ways, by a pose model's bytes. For each triangle, gives the
/// least share of their area that it and its neighbours kept: negative where they turned over.
[[nodiscard]] std::vector<float> rehearse(const Rig& rig, std::string_view model);

}  // namespace gambol::puppet
