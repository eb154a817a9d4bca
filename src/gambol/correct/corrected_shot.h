#pragma once

#include "gambol/correct/corrector.h"
#include "gambol/correct/mesh_shot.h"
#include "gambol/correct/vertex_match.h"

namespace gambol {

/// What a set does to each frame of a shot.
struct CorrectedShot {
  MeshShot input;
  std::vector<std::uint32_t> vertices;      ///< Those of the input that may move, rising.
  std::vector<std::vector<Vec3>> offsets;   ///< By frame, for each of `vertices`.
  std::vector<std::vector<float>> weights;  ///< By frame, for each correction.
  std::vector<std::string> names;           ///< Of the corrections.
  float size = 1;                           ///< Of the input, against the set's rest shape.

  /// The longest offset on one frame, or on any.
  [[nodiscard]] float longest_offset(std::optional<std::size_t> frame = {}) const;
  /// The corrected frames. It refers to this object.
  [[nodiscard]] MeshShot output() const;
};

/// How a shot's vertices answer to the set's.
[[nodiscard]] VertexMatch match_shot(const CorrectionSet& set, const MeshShot& input);

/// Corrects every frame. The input's vertices are matched to the set's, and a cache borrows the set's faces.
/// `corrector` must have been made from `set`.
[[nodiscard]] CorrectedShot correct_shot(const CorrectionSet& set, const Corrector& corrector, MeshShot input,
                                         const Monitor& monitor = {});

}  // namespace gambol
