#pragma once

#include <span>
#include <vector>

#include "gambol/rig/character.h"

namespace gambol {

/// The weight of each of a part's morph targets at `time`. `clip` may be null, for the weights at rest.
[[nodiscard]] Weights morph_weights(const Character& character, const Part& part, const Clip* clip, double time);

/// A part's vertices in the world: morphed, then skinned by its skin's method or carried by its holder.
/// `world` has a matrix per joint of the skeleton. This is the plain reference that faster paths are tested against.
[[nodiscard]] std::vector<Vec3> deform(const Character& character, const Part& part, std::span<const Affine> world,
                                       std::span<const float> weights);

/// Every part as a still mesh in the world at `time`, with normals found anew and no skin or morph targets.
/// `clip` may be null, for the rest pose.
[[nodiscard]] std::vector<Mesh> posed_meshes(const Character& character, const Clip* clip, double time);

}  // namespace gambol
