#pragma once

#include "gambol/puppet/rig.h"

namespace gambol::puppet {

/// For each triangle, one of up to `most` clusters, numbered from 0 with none empty: k-means on the weights, since
/// parts that are weighted alike turn alike.
[[nodiscard]] std::vector<int> cluster_triangles(const Rig& rig, int most);

}  // namespace gambol::puppet
