#include "gambol/io/still.h"

#include "gambol/rig/skinning.h"

namespace gambol {

Character still_scene(const Character& character, const Clip* clip, double time) {
  Character still{.meshes = posed_meshes(character, clip, time),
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

}  // namespace gambol
