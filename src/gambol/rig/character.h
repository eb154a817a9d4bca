#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "gambol/core/units.h"
#include "gambol/rig/clip.h"
#include "gambol/rig/material.h"
#include "gambol/rig/mesh.h"
#include "gambol/rig/skeleton.h"

namespace gambol {

enum class SkinningMethod { Linear, DualQuaternion };

/// Which joints move a mesh. A skinned vertex lands in the world, whatever its holder's transform, as in glTF.
struct Skin {
  std::string name;
  std::vector<int> joints;
  std::vector<Affine> inverse_binds;  ///< From the mesh's space to each joint's.
  SkinningMethod method = SkinningMethod::Linear;
};

/// One use of a mesh. Several parts may share a mesh, as the agents of a crowd do.
struct Part {
  int joint = 0;  ///< Its holder: that joint's track has the morph weights, and moves a part with no skin.
  int mesh = 0;
  int skin = -1;
  Weights weights;  ///< Replace the morph targets' own weights, if given.
};

/// The unit and up axis of the file that a character came from.
struct Convention {
  double unit = 1;  ///< Metres per file unit.
  UpAxis up = UpAxis::Y;
  bool unit_guessed = false;
  bool up_guessed = false;
  bool converted = true;  ///< False if the values are still the file's own, and not metres with Y up.
};

/// A parsed file, with all that a Character has no place for. Each format derives its own.
struct Document {
  virtual ~Document() = default;
};

/// All that one file holds: a hierarchy, the meshes on it and its clips. A scene of many agents is one too.
struct Character {
  Skeleton skeleton;
  std::vector<Mesh> meshes;
  std::vector<Skin> skins;
  std::vector<Part> parts;
  std::vector<Material> materials;
  std::vector<Image> images;
  std::vector<Clip> clips;
  Convention source;
  /// Lets a writer of the same format carry through what is not modelled here. The members above always win.
  std::shared_ptr<const Document> document;

  /// The clip with this name, or the first for an empty name. A missing one is an error that lists the rest.
  /// "Walk" also finds "Armature|Walk", as Blender names its takes, if it fits only one.
  [[nodiscard]] const Clip& clip(std::string_view name = {}) const;
};

/// Throws unless every index and count in `character` is in range. What passes is safe to index.
void validate(const Character& character);

}  // namespace gambol
