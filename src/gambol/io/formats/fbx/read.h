#pragma once

// The steps from a scene to a Character.

#include "gambol/io/detail/format.h"
#include "gambol/io/formats/fbx/document.h"
#include "gambol/io/formats/fbx/hierarchy.h"

namespace gambol::detail::fbx {

/// One slider of a blend shape. Its shapes are a run of morph targets, each reached in full at its own percentage.
struct ShapeChannel {
  const Object* owner = nullptr;
  std::string_view property;
  double rest_percent = 0;
  std::size_t first_target = 0;
  std::vector<double> full_percents;  ///< Rising.

  /// Sets its own entries of a mesh's weights.
  void weigh(double percent, std::span<double> weights) const;
};

struct Reading {
  const ReadJob& job;
  Scene& scene;
  const Hierarchy& hierarchy;
  Character& character;
  FbxDocument& document;
  std::vector<Affine> rest_world;
  std::vector<std::vector<ShapeChannel>> channels;  ///< By mesh.
  std::map<const Object*, int> materials;
  std::map<std::string, int> images;  ///< By the file name that a texture gives.
};

/// Adds a part for each mesh of each model.
void read_parts(Reading& reading);
/// Adds the morph targets to `mesh`, whose vertices were moved by `geometric`.
[[nodiscard]] std::vector<ShapeChannel> read_shapes(Reading& reading, const Object& geometry, const Affined& geometric,
                                                    Mesh& mesh);
/// Adds the weights to `mesh`, and returns the index of its new skin or -1.
[[nodiscard]] int read_skin(Reading& reading, const Object& geometry, const Model& holder, Mesh& mesh);
/// The index of a material, which is read the first time.
[[nodiscard]] int read_material(Reading& reading, const Object& material, std::span<const std::string> uv_sets);
/// Adds a clip, unless the take moves nothing.
void read_clip(Reading& reading, Take& take);

[[nodiscard]] Character read_fbx(ReadJob& job);

}  // namespace gambol::detail::fbx
