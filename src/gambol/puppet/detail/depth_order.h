#pragma once

#include "gambol/puppet/flat_mesh.h"
#include "gambol/puppet/handles.h"

namespace gambol::puppet {

/// Lists the triangles from back to front. `anchors` has the vertices of each handle and then of each bone.
void order_by_depth(FlatMesh& mesh, const Handles& handles, std::span<const std::vector<int>> anchors);

}  // namespace gambol::puppet
