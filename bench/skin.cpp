// Positions and normals of a character's skinned meshes, from world matrices, in the meshes' own vertex order.

#include "bench/corpus.h"
#include "bench/sample_clips.h"
#include "gambol/io/io.h"
#include "gambol/play/mesh_skinner.h"
#include "gambol/rig/skinning.h"
#include "gambol/starter/starter.h"

namespace gambol::bench {
namespace {

struct Posed {
  Character character;
  std::vector<Affine> world;
  std::size_t vertices = 0;
};

/// $GAMBOL_SKIN_FILE, the corpus's humanoid, or the starter mannequin, halfway through its last clip.
Posed load_posed() {
  const char* given = std::getenv("GAMBOL_SKIN_FILE");
  const auto humanoid = corpus() / "characters/gltf/UniversalAnimationLibrary/AnimationLibrary_Godot_Standard.gltf";
  Posed posed{given != nullptr ? load(given) : corpus().empty() ? starter_library() : load(humanoid)};
  Character& character = posed.character;
  std::erase_if(character.parts, [](const Part& part) { return part.skin < 0; });
  for (Skin& skin : character.skins) skin.method = SkinningMethod::Linear;
  for (const Part& part : character.parts) posed.vertices += character.meshes[part.mesh].positions.size();
  const Clip clip = character.clips.empty() ? Clip() : character.clips.back();
  posed.world = world_matrices(character.skeleton, sample_pose(character.skeleton, clip, clip.end() / 2));
  return posed;
}

const Posed& posed_character() {
  static const Posed posed = load_posed();
  return posed;
}

PlainMesh plain_mesh(const Character& character, const Part& part) {
  const Mesh& mesh = character.meshes[part.mesh];
  const Skin& skin = character.skins[part.skin];
  const std::vector<Vec3> normals = vertex_normals(mesh, mesh.positions);
  PlainMesh plain{{}, skin.joints, skin.inverse_binds, skin.inverse_binds};
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    PlainVertex& entry = plain.vertices.emplace_back(PlainVertex{mesh.positions[vertex], normals[vertex]});
    const auto influences = mesh.influences_of(vertex);
    for (std::size_t index = 0; index < std::min(influences.size(), entry.slots.size()); ++index) {
      entry.slots[index] = influences[index].slot;
      entry.weights[index] = influences[index].weight;
    }
  }
  return plain;
}

void skin_baseline(benchmark::State& state) {
  const auto& [character, world, vertices] = posed_character();
  std::vector<PlainMesh> meshes;
  std::vector<std::vector<std::array<Vec3, 2>>> skinned;
  skinned.reserve(character.parts.size());
  for (const Part& part : character.parts)
    skinned.emplace_back(meshes.emplace_back(plain_mesh(character, part)).vertices.size());
  for ([[maybe_unused]] const auto iteration : state) {
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) plain_skin(meshes[mesh], world, skinned[mesh]);
    benchmark::ClobberMemory();
  }
  count_each(state, "vertex", vertices);
}

template <SkinningMethod kMethod>
void skin_packed(benchmark::State& state, const std::string& instruction_set) {
  const Posed& posed = posed_character();
  Character character = posed.character;
  for (Skin& skin : character.skins) skin.method = kMethod;
  std::vector<Matrix34> world(posed.world.size());
  std::ranges::transform(posed.world, world.begin(), to_matrix34);
  std::vector<MeshSkinner> skinners;
  std::vector<std::vector<SkinnedVertex>> skinned;
  skinned.reserve(character.parts.size());
  for (const Part& part : character.parts)
    skinned.emplace_back(skinners.emplace_back(character, part, instruction_set).size());
  for ([[maybe_unused]] const auto iteration : state) {
    for (std::size_t mesh = 0; mesh < skinners.size(); ++mesh) skinners[mesh].skin(world, skinned[mesh]);
    benchmark::ClobberMemory();
  }
  count_each(state, "vertex", posed.vertices);
  double error = 0;
  for (std::size_t mesh = 0; mesh < skinners.size(); ++mesh) {
    const Part& part = character.parts[mesh];
    const std::vector<Vec3> wanted = deform(character, part, posed.world, morph_weights(character, part, nullptr, 0));
    for (std::size_t vertex = 0; vertex < wanted.size(); ++vertex)
      error = std::max<double>(error, (skinned[mesh][vertex].position - wanted[vertex]).norm());
  }
  state.counters["error_mm"] = 1000 * error;
}

BENCHMARK(skin_baseline)->Name("skin/baseline");
const bool linear = register_with_each_set("skin", skin_packed<SkinningMethod::Linear>);
void skin_dual(benchmark::State& state) { skin_packed<SkinningMethod::DualQuaternion>(state, {}); }
BENCHMARK(skin_dual)->Name("skin_dual_quaternion/gambol");

}  // namespace
}  // namespace gambol::bench
