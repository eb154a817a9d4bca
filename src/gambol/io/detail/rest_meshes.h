#pragma once

#include "gambol/io/detail/format.h"
#include "gambol/io/still.h"

namespace gambol::detail {

/// What a format that holds only meshes gets: each part in the world, at rest.
[[nodiscard]] inline std::vector<Mesh> rest_meshes(const WriteJob& job, const std::string& format) {
  Character still = still_scene(job.character, nullptr, 0);
  if (std::ranges::all_of(still.meshes, [](const Mesh& mesh) { return mesh.positions.empty(); }))
    throw Error(format + " holds only meshes, and there is none to write", "write a skeleton as .glb, .fbx or .bvh");
  validate(still);  // Scales that are each in range may multiply to a vertex that is not.
  if (!job.clips.empty())
    job.monitor.warn({job.file},
                     format + " holds no animation, so this is the rest pose; `gambol pose` writes any other");
  return std::move(still.meshes);
}

}  // namespace gambol::detail
