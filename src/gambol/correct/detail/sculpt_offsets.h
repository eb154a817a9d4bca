#pragma once

#include <span>
#include <vector>

#include "gambol/correct/detail/welded_mesh.h"

namespace gambol::detail {

/// If a tool has moved, turned or scaled all of `sculpt`, lays it back over `posed` by the part that was not sculpted,
/// and says so in words. Otherwise returns nothing.
[[nodiscard]] std::string put_back(std::span<Vec3> sculpt, std::span<const Vec3> posed);

/// What the artist did to `base`, at the index of each point, with an exporter's rounding left out.
[[nodiscard]] std::vector<Vec3> sculpted_offsets(const WeldedMesh& mesh, std::span<const Vec3> base,
                                                 std::span<const Vec3> sculpt, float least = 0);

}  // namespace gambol::detail
