#pragma once

#include <assimp/scene.h>

#include <memory>
#include <string>
#include <string_view>

namespace gambol::detail::assimp {

using Scene = std::unique_ptr<const aiScene, void (*)(const aiScene*)>;

/// Reads a Collada document with assimp, which is loaded on the first call. Nodes are named by their ids.
[[nodiscard]] Scene import_collada(std::string_view xml);

// A material's properties, by the keys of assimp's AI_MATKEY macros.
[[nodiscard]] aiColor4D colour_of(const aiMaterial& material, const aiColor4D& otherwise, const char* key,
                                  unsigned type, unsigned index);
[[nodiscard]] float number_of(const aiMaterial& material, float otherwise, const char* key, unsigned type,
                              unsigned index);
[[nodiscard]] std::string text_of(const aiMaterial& material, const char* key, unsigned type, unsigned index);

}  // namespace gambol::detail::assimp
