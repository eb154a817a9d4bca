#pragma once

// Whole jobs on files, for the fronts.

#include "gambol/correct/morph_bake.h"
#include "gambol/correct/sculpt.h"

namespace gambol {

/// A set with no corrections, whose rest shape is the first frame of `rest`.
[[nodiscard]] CorrectionSet new_correction_set(const std::filesystem::path& rest, const MeshShotOptions& reading = {},
                                               const Monitor& monitor = {});

struct SculptFiles {
  std::filesystem::path posed;  ///< Anything that `open_mesh_shot` opens. `reading` must leave one frame of it.
  std::filesystem::path sculpt;
  std::filesystem::path region;  ///< Optional: a list of vertex numbers, or a mesh that is a part of the posed one.
  MeshShotOptions reading;
};

/// `add_correction` on files, whose vertices are matched to the set's first.
std::vector<Contradiction> add_correction(CorrectionSet& set, const std::string& name, const SculptFiles& files,
                                          SculptOptions options = {}, const Monitor& monitor = {});

struct CorrectFileOptions {
  MeshShotOptions reading;  ///< With no clip named, a bake corrects every clip.
  MorphBakeOptions bake;
  std::filesystem::path mesh;     ///< Optional: gives a cache its faces, UVs and materials.
  std::filesystem::path picture;  ///< Optional: a PNG of the heat map.
};

struct CorrectFileReport {
  std::vector<CorrectedShot> shots;
  std::vector<Contradiction> contradictions;
  std::optional<MorphBake> bake;
};

/// Corrects `input` and writes what the name of `output` asks for: a cache, a mesh, a pattern or folder of meshes, the
/// heat map as a PNG, or a bake to morph targets in any other format.
CorrectFileReport correct_file(const CorrectionSet& set, const std::filesystem::path& input,
                               const std::filesystem::path& output, const CorrectFileOptions& options = {},
                               const Monitor& monitor = {});

}  // namespace gambol
