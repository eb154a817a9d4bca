#pragma once

// The steps from a Character to a tree.

#include "gambol/io/detail/format.h"
#include "gambol/io/formats/fbx/builder.h"
#include "gambol/io/formats/fbx/euler.h"

namespace gambol::detail::fbx {

enum class ModelKind { Null, Bone, Mesh };

struct WrittenModel {
  std::int64_t id = 0;
  ModelKind kind = ModelKind::Null;
  Quatd pre_rotation = Quatd::Identity();  ///< A bone's rest rotation, so that its angles start from zero.
};

struct Writing {
  const WriteJob& job;
  const Character& character;
  double scale;     ///< File units per unit of the character.
  double metre;     ///< In file units.
  double size = 0;  ///< Of the whole character, in file units.
  Builder builder;
  std::vector<Affined> rest_world;                 ///< In file units.
  std::vector<WrittenModel> models;                ///< By joint.
  std::vector<std::int64_t> materials;             ///< By material.
  std::vector<std::int64_t> holders;               ///< The model of each part.
  std::vector<std::int64_t> geometries;            ///< By part.
  std::vector<std::vector<std::int64_t>> sliders;  ///< By part and morph target.
};

template <class Vector>
Triple to_triple(const Vector& vector, double factor = 1) {
  return {factor * vector[0], factor * vector[1], factor * vector[2]};
}

inline std::string uv_set_name(std::size_t index) { return "map" + std::to_string(index + 1); }

/// `part` is as for Builder.
[[nodiscard]] Writing begin_writing(const WriteJob& job, std::int64_t part = 0);
void write_models(Writing& writing);
void write_materials(Writing& writing);
/// Geometry and blend shapes.
void write_meshes(Writing& writing);
/// Skins and the bind pose.
void write_skins(Writing& writing);
void write_take(Writing& writing, const Clip& clip, const std::string& name);
/// A clip's curves, in a layer that is there already.
void write_curves(Writing& writing, const Clip& clip, std::int64_t layer);

void write_fbx(const WriteJob& job);

}  // namespace gambol::detail::fbx
