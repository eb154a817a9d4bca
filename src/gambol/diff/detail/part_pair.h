#pragma once

// What the comparisons of a mesh and of its skin share.

#include "gambol/diff/detail/compare_clip.h"
#include "gambol/diff/detail/words.h"

namespace gambol::detail {

/// How many of a list of differences are over a tolerance, and the largest.
struct Tally {
  float tolerance = 0;
  std::size_t count = 0;
  float most = 0;

  void add(float difference) {
    if (!(difference > tolerance)) return;
    ++count;
    most = std::max(most, difference);
  }
  [[nodiscard]] std::string vertices() const { return count_words(count, "vertex", "vertices"); }
};

/// A part, with where its mesh is in the world at rest.
struct Placed {
  const Character& character;
  const Part& part;
  const Mesh& mesh;
  const Skin* skin = nullptr;
  Affine world;

  Placed(const Character& owner, int index, std::span<const Affine> joints)
      : character(owner), part(owner.parts[index]), mesh(owner.meshes[part.mesh]), world(joints[part.joint]) {
    if (part.skin < 0) return;
    skin = &owner.skins[part.skin];
    const auto weighs = [](const Influence& influence) { return influence.weight > 0; };
    if (const auto used = std::ranges::find_if(mesh.influences, weighs); used != mesh.influences.end())
      world = joints[skin->joints[used->slot]] * skin->inverse_binds[used->slot];
  }
  [[nodiscard]] const std::string& name() const {
    return mesh.name.empty() ? character.skeleton[part.joint].name : mesh.name;
  }
  [[nodiscard]] std::string material(const Face& face) const {
    return face.material < 0 ? "" : character.materials[face.material].name;
  }
};

/// A corner of each mesh, and which of the same face's corners they are.
struct CornerPair {
  std::uint32_t before = 0;
  std::uint32_t after = 0;
};

/// One part in two revisions, whose vertices have been matched.
struct PartPair {
  const Sides& sides;
  const Placed& before;
  const Placed& after;
  std::span<const CornerPair> vertices;
  const Affine& space;  ///< From the later mesh's space to the earlier one's.
  float metres = 1;     ///< In a unit of the earlier mesh.
};

/// How the skinning method, the weights and the bind pose differ, in words.
[[nodiscard]] std::vector<std::string> skin_differences(const PartPair& parts);

}  // namespace gambol::detail
