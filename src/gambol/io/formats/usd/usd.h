#pragma once

#include "gambol/io/detail/format.h"
#include "gambol/io/formats/usd/figure.h"
#include "gambol/io/formats/usd/text.h"

namespace gambol::detail::usd {

/// What the parts of the writer share.
struct Stage {
  const WriteJob& job;
  Layer& layer;
  double codes_per_second = 30;
  std::vector<std::string> material_paths;
};

/// The top of a layer in metres with Y up, for `seconds` of animation.
void write_header(Layer& layer, double fps, double seconds);
/// The job's character as one SkelRoot below the prim at `parent`, with its materials and no animation.
Figure write_prototype(const WriteJob& job, Layer& layer, const std::string& parent, const std::string& name);
/// The job's meshes as they rest, with their materials, inside the open prim at `path`.
void write_still(const WriteJob& job, Layer& layer, const std::string& path);

/// Seconds as a time code, on a whole one if only a float's rounding parts them.
[[nodiscard]] double time_code(const Stage& stage, double seconds);

/// The attributes of a SkelAnimation prim. `clip` may be null, for the rest pose and its morph weights.
void write_animation(Stage& stage, const Figure& figure, const Clip* clip);

inline constexpr std::string_view kMaterialScope = "Materials";
/// The scope of materials, under the prim at `parent`. Fills in `stage.material_paths`.
void write_materials(Stage& stage, const std::string& parent);

[[nodiscard]] std::string uv_set_name(int set);
/// The attributes and subsets of a Mesh prim.
void write_geometry(Stage& stage, const Mesh& mesh);
/// The joint indices and weights of a Mesh prim. Vertices that no skin moves follow the slot `holder`.
void write_influences(Stage& stage, const Mesh& mesh, bool skinned, std::uint32_t holder);
/// The BlendShape prims of the Mesh prim at `path`.
void write_shapes(Stage& stage, const Mesh& mesh, const std::string& path);

}  // namespace gambol::detail::usd
