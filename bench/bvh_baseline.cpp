#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <span>
#include <stdexcept>

#include "bench/bvh_files.h"

namespace gambol::bench {
namespace {

std::size_t read_with_assimp(const std::filesystem::path& file) {
  Assimp::Importer importer;  // Its BVH loader keeps the joints of earlier files, so it cannot be reused.
  // No stand-in mesh and no post-processing, so that only the reading is timed.
  importer.SetPropertyBool("IMPORT_NO_SKELETON_MESHES", true);
  const aiScene* scene = importer.ReadFile(file.string(), 0);
  if (scene == nullptr || scene->mNumAnimations == 0) throw std::runtime_error(importer.GetErrorString());
  std::size_t keys = 0;
  for (const aiNodeAnim* channel : std::span(scene->mAnimations[0]->mChannels, scene->mAnimations[0]->mNumChannels))
    keys += channel->mNumRotationKeys;
  return keys;
}

void baseline(benchmark::State& state) { time_bvh_reader(state, read_with_assimp); }
BENCHMARK(baseline)->Name("bvh/baseline")->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace gambol::bench
