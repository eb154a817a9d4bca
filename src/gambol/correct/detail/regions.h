#pragma once

#include <span>
#include <vector>

#include "gambol/correct/correction_set.h"
#include "gambol/correct/detail/welded_mesh.h"

namespace gambol::detail {

/// Cuts a sculpt into patches, and finds each one's region. `offsets` has one for each vertex, which is 0 unless it is
/// a point that was moved. A `given` region, of points, makes it all one patch.
[[nodiscard]] std::vector<SculptPatch> find_patches(const WeldedMesh& mesh, std::span<const Vec3> rest,
                                                    std::span<const Vec3> posed, std::span<const Vec3> offsets,
                                                    const std::vector<int>& given);

}  // namespace gambol::detail
