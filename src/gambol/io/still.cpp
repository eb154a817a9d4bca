#include "gambol/io/still.h"

#include "gambol/rig/skinning.h"
#include "gambol/rig/winding.h"

namespace gambol {
namespace {

/// Every part in the world. A rigid part keeps its own normals, and so its hard edges.
std::vector<Mesh> meshes_in_world(const Character& character, const Clip* clip, double time) {
  std::vector<Mesh> meshes = posed_meshes(character, clip, time);
  const auto world = world_matrices(character.skeleton, clip != nullptr ? sample_pose(character.skeleton, *clip, time)
                                                                        : character.skeleton.rest_pose());
  for (std::size_t index = 0; index < meshes.size(); ++index) {
    const Part& part = character.parts[index];
    const Weights weights = morph_weights(character, part, clip, time);
    const Mat3 turn = world[part.joint].linear().inverse().transpose();
    if (part.skin >= 0 || !turn.allFinite() || std::ranges::count(weights, 0.0f) != std::ssize(weights)) continue;
    Mesh rigid = character.meshes[part.mesh];
    rigid.morph_targets.clear();
    rigid.name = meshes[index].name;
    rigid.positions = std::move(meshes[index].positions);
    if (!turn.isIdentity(0))
      for (Vec3& normal : rigid.normals.values) normal = (turn * normal).normalized();
    if (turn.determinant() < 0) reverse_faces(rigid);  // A mirror turns a surface inside out.
    meshes[index] = std::move(rigid);
  }
  return meshes;
}

}  // namespace

Character still_scene(const Character& character, const Clip* clip, double time) {
  Character still{.meshes = meshes_in_world(character, clip, time),
                  .materials = character.materials,
                  .images = character.images,
                  .source = character.source};
  std::vector<Joint> holders;
  for (int mesh = 0; mesh < std::ssize(still.meshes); ++mesh) {
    holders.push_back({.name = still.meshes[mesh].name});
    still.parts.push_back({.joint = mesh, .mesh = mesh});
  }
  still.skeleton = Skeleton(std::move(holders));
  return still;
}

Character shaded_still_scene(const Character& character, const Clip* clip, double time) {
  Character still = still_scene(character, clip, time);
  for (Mesh& mesh : still.meshes)
    if (mesh.normals.empty()) mesh.normals = {vertex_normals(mesh, mesh.positions)};
  return still;
}

}  // namespace gambol
