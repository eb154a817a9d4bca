#include "gambol/io/formats/take/ensemble.h"

#include <fmt/core.h>

#include <map>

#include "gambol/io/formats/gltf/looks.h"
#include "gambol/io/still.h"

namespace gambol::detail::take {

Ensemble::Ensemble(const Take& take) : take_(take), index_(take) {
  scenery_.reserve(take.scenery().size());
  for (const Scenery& piece : take.scenery()) {
    scenery_.push_back(still_scene(*piece.character, nullptr, 0));
    scenery_.back().document = piece.character->document;
  }
  for (const Index::Figure& figure : index_.characters) owners_.push_back(figure.character);
  for (const Character& piece : scenery_) owners_.push_back(&piece);
  for (int meshes = 0; const Character* owner : owners_)
    first_meshes_.push_back(std::exchange(meshes, meshes + static_cast<int>(owner->meshes.size())));
}

Character Ensemble::wardrobe() const {
  Character scene{.document = gltf::joined_looks(owners_)};
  for (const Character* owner : owners_) {
    for (Mesh mesh : owner->meshes) {
      for (Face& face : mesh.faces)
        if (face.material >= 0) face.material += static_cast<int>(scene.materials.size());
      scene.meshes.push_back(std::move(mesh));
    }
    for (Material m : owner->materials) {
      for (TextureUse* use : {&m.base_colour_texture, &m.metallic_roughness_texture, &m.normal_texture,
                              &m.occlusion_texture, &m.emissive_texture})
        if (use->image >= 0) use->image += static_cast<int>(scene.images.size());
      scene.materials.push_back(std::move(m));
    }
    scene.images.insert(scene.images.end(), owner->images.begin(), owner->images.end());
  }
  return scene;
}

void Ensemble::add_figure(std::size_t character, const std::string& name, const Transform& placement,
                          std::vector<Joint>& joints, Character& scene) const {
  const Character& own = *owners_[character];
  const int node = static_cast<int>(joints.size()), first_skin = static_cast<int>(scene.skins.size());
  add_joints(own.skeleton, name, placement, joints);
  for (Skin skin : own.skins) {
    skin.name = name;
    for (int& joint : skin.joints) joint += node + 1;
    scene.skins.push_back(std::move(skin));
  }
  for (Part part : own.parts) {
    part.joint += node + 1;
    part.mesh += first_meshes_[character];
    if (part.skin >= 0) part.skin += first_skin;
    scene.parts.push_back(std::move(part));
  }
}

void Ensemble::add_agent(std::size_t agent, std::vector<Joint>& joints, Character& scene) const {
  const TakeAgent& own = take_.agents()[agent];
  add_figure(index_.role_of(agent).character, own.name, own.placement.transform(), joints, scene);
}

void Ensemble::add_scenery(std::vector<Joint>& joints, Character& scene) const {
  for (std::size_t piece = 0; piece < scenery_.size(); ++piece) {
    std::string name = take_.scenery()[piece].name;
    while (take_.find(name) != nullptr) name += "_set";
    const std::vector<Mesh>& meshes = scenery_[piece].meshes;
    const int node = static_cast<int>(joints.size());
    joints.push_back({name});
    for (int mesh = 0; mesh < std::ssize(meshes); ++mesh) {
      if (meshes.size() > 1) joints.push_back({name + "/" + meshes[mesh].name, node});
      scene.parts.push_back(
          {static_cast<int>(joints.size()) - 1, first_meshes_[index_.characters.size() + piece] + mesh});
    }
  }
}

Character Ensemble::set() const {
  const Take bare({.scenery = take_.scenery()});
  const Ensemble own(bare);
  Character scene = own.wardrobe();
  std::vector<Joint> joints;
  own.add_scenery(joints, scene);
  scene.skeleton = Skeleton(std::move(joints));
  return scene;
}

Kinds::Kinds(const Ensemble& ensemble) {
  const std::vector<TakeAgent>& agents = ensemble.take().agents();
  std::map<std::tuple<std::uint32_t, float, float, double>, std::uint32_t> known;
  of_agent.reserve(agents.size());
  for (std::uint32_t index = 0; index < agents.size(); ++index) {
    const TakeAgent& agent = agents[index];
    const auto [kind, is_new] = known.emplace(
        std::tuple(ensemble.index().motion_of[index], agent.start, agent.pace, agent.end()), examples.size());
    if (is_new) examples.push_back(index);
    of_agent.push_back(kind->second);
  }
}

void require_room(const Take& take, const std::filesystem::path& file, double bytes, double most) {
  const auto agents = static_cast<double>(take.agents().size());
  const std::string size = fmt::format("{} agents would take {:.1f} GB", agents, bytes / 1e9);
  if (bytes > most)
    throw Error(fmt::format("{}, and this format holds {:.1f}", size, most / 1e9),
                fmt::format("write a .take or .usda, or pick up to about {:.0f} with --agent", agents * most / bytes));
  std::error_code failure;
  const auto free = static_cast<double>(
      std::filesystem::space(std::filesystem::absolute(file, failure).parent_path(), failure).available);
  if (!failure && bytes > free)
    throw Error(fmt::format("{}, and the disk has {:.1f} free", size, free / 1e9),
                "write a .take, make room, or pick fewer with --agent");
}

void add_joints(const Skeleton& skeleton, const std::string& name, const Transform& placement,
                std::vector<Joint>& joints) {
  const int node = static_cast<int>(joints.size());
  joints.push_back({name, -1, placement});
  for (Joint joint : skeleton.joints()) {
    joint.name = name + ":" + joint.name;
    joint.parent += node + 1;
    joints.push_back(std::move(joint));
  }
}

std::vector<Track> tracks_of(const TakeAgent& agent, double fps) {
  std::vector<Track> tracks = to_clip(agent.role().figure.skeleton, agent.frames(fps), {}).tracks;
  tracks.emplace(tracks.begin());
  return tracks;
}

}  // namespace gambol::detail::take
