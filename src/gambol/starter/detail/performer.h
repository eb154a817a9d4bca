#pragma once

#include "gambol/rig/frames.h"
#include "gambol/starter/detail/score.h"

namespace gambol::detail {

/// A finished score as poses of `figure_skeleton`, starting over the origin and facing +Z.
[[nodiscard]] Frames perform(const Score& score, const Skeleton& skeleton);

}  // namespace gambol::detail
