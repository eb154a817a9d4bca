#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "gambol/play/packed_clip.h"
#include "gambol/rig/character.h"

namespace gambol {

namespace kernels {
struct MeshStore;
}

struct SkinnedVertex {
  Vec3 position;
  Vec3 normal;  ///< Of unit length.
};

/// Morphs and skins one part of a character with SIMD, by its skin's method and with any number of influences.
/// Copies share the mesh but not their scratch memory, so keep a copy per thread.
class MeshSkinner {
 public:
  /// `instruction_set` is one of instruction_sets(); by default the best.
  MeshSkinner(const Character& character, const Part& part, std::string_view instruction_set = {});

  /// The number of vertices.
  [[nodiscard]] std::size_t size() const;

  /// Writes the vertices in the mesh's own order. `world` has a matrix per joint of the skeleton. Morph targets past
  /// the last of `morph_weights` keep the part's own weights. Allocates nothing.
  void skin(std::span<const Matrix34> world, std::span<SkinnedVertex> vertices,
            std::span<const float> morph_weights = {});

 private:
  std::shared_ptr<const kernels::MeshStore> store_;
  std::vector<Matrix34> palette_;
  std::vector<kernels::Line> duals_;
  Weights morph_weights_;
};

}  // namespace gambol
