#pragma once

#include <filesystem>

#include "gambol/puppet/weights.h"
#include "gambol/rig/character.h"

namespace gambol::puppet {

/// Vertex indices from 0, each a point handle, apart by spaces, commas or lines. Indices joined by `-`, as in `4-9-12`,
/// are the vertices of one bone or region. `#` starts a comment.
[[nodiscard]] std::vector<std::vector<int>> load_handle_vertices(const std::filesystem::path& file);

/// Weights over all of a character's meshes, their vertices counted through in order.
[[nodiscard]] WeightTable biharmonic_weights(const Character& character, std::span<const std::vector<int>> handles,
                                             const Monitor& monitor = {});

/// CSV with no header. The file is replaced whole or not at all.
void save_weights(const WeightTable& weights, const std::filesystem::path& file);

}  // namespace gambol::puppet
