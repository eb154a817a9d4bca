#include "gambol/io/formats/take/ensemble.h"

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
  joints.push_back({name, -1, placement});
  for (Joint joint : own.skeleton.joints()) {
    joint.name = name + ":" + joint.name;
    joint.parent += node + 1;
    joints.push_back(std::move(joint));
  }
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

std::vector<Track> tracks_of(const TakeAgent& agent, double fps) {
  std::vector<Track> tracks = to_clip(agent.role().figure.skeleton, agent.frames(fps), {}).tracks;
  tracks.emplace(tracks.begin());
  return tracks;
}

}  // namespace gambol::detail::take
