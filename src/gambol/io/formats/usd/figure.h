#pragma once

#include <string>
#include <vector>

#include "gambol/rig/character.h"

namespace gambol::detail::usd {

/// A joint of a UsdSkel skeleton.
struct Bone {
  int joint = -1;  ///< In the character. -1 for a still child that gives its parent a second bind transform.
  int parent = -1;
  std::string name;
  std::string path;
  Affine bind = Affine::Identity();
};

/// How a part hangs on a figure's bones.
struct Binding {
  int part = 0;
  Affine geometry = Affine::Identity();  ///< From the mesh's space to that of the bind transforms.
  /// A bone for each slot of its skin, and then the holder if it carries any vertex.
  std::vector<int> bones;
  std::vector<std::string> shapes;  ///< The names by which an animation knows its morph targets.
};

/// What becomes one SkelRoot: a character, or one agent of a scene.
struct Figure {
  std::string name;
  std::vector<Bone> bones;
  std::vector<Binding> bindings;
};

/// Every joint and part of `character` is in exactly one of these.
[[nodiscard]] std::vector<Figure> find_figures(const Character& character, bool as_one = false);

/// The local transform of each bone. `clip` may be null, for the rest pose.
[[nodiscard]] Pose pose_of(const Figure& figure, const Skeleton& skeleton, const Clip* clip, double time);

/// UsdSkel keeps scales as half floats. This rounds them, and moves each joint back to where it was.
/// Returns, for each bone, the stretch that the rounding took from its frame.
std::vector<Mat3> round_scales(const Figure& figure, Pose& pose);

[[nodiscard]] float total_weight(const Mesh& mesh, std::size_t vertex);

}  // namespace gambol::detail::usd
