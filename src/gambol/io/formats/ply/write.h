#pragma once

#include "gambol/io/detail/format.h"

namespace gambol::detail {

/// Every mesh in the world at rest, as one binary mesh that keeps the order of vertices and polygons.
void write_ply(const WriteJob& job);

}  // namespace gambol::detail
