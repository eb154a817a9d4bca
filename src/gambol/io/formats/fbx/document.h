#pragma once

#include "gambol/io/formats/fbx/tree.h"
#include "gambol/rig/character.h"

namespace gambol::detail::fbx {

/// The file that a Character was read from, and the ID of the object behind each of its parts.
/// A Scene over the tree leads from a model and a take to the curves that made a track.
struct FbxDocument : Document {
  Tree tree;
  std::vector<std::int64_t> models;      ///< By joint. A joint that holds a model's scale has that model's ID too.
  std::vector<std::int64_t> geometries;  ///< By mesh.
  std::vector<std::int64_t> takes;       ///< By clip.
};

}  // namespace gambol::detail::fbx
