// Nodes, skins and scenes.

#include <fmt/core.h>

#include <set>

#include "gambol/io/formats/gltf/writer.h"

namespace gambol::detail::gltf {
namespace {

void put_transform(Json& node, const Transform& transform) {
  Quat rotation = transform.rotation;
  if (std::abs(rotation.squaredNorm() - 1) > 1e-5f) rotation.normalize();
  const Vec4 turn = rotation.coeffs().cwiseMax(-1).cwiseMin(1);
  put_numbers(node, "translation", {transform.translation.data(), 3}, std::array{0.0f, 0.0f, 0.0f});
  put_numbers(node, "rotation", {turn.data(), 4}, std::array{0.0f, 0.0f, 0.0f, 1.0f});
  put_numbers(node, "scale", {transform.scale.data(), 3}, std::array{1.0f, 1.0f, 1.0f});
}

class NodeWriter {
 public:
  explicit NodeWriter(Draft& draft) : draft_(draft), character_(draft.character), skeleton_(character_.skeleton) {}

  void run() {
    add_joints();
    const std::vector<int> old_skins = draft_.match("skins", names_of(character_.skins));
    for (std::size_t skin = 0; skin < old_skins.size(); ++skin)
      skins_.push_back(add_skin(character_.skins[skin], old_skins[skin]));
    if (character_.skins.empty() && character_.parts.empty() && !draft_.keeps_nodes) add_armatures();
    for (const Part& part : character_.parts) add_part(part);
    if (!draft_.keeps_nodes) drop_extensions(draft_.root);
    add_scenes();
    if (!nodes_.empty()) draft_.root["nodes"] = std::move(nodes_);
  }

 private:
  /// Removes the extensions that may name nodes by indices that have changed.
  void drop_extensions(Json& object) {
    constexpr std::array<std::string_view, 5> kHarmless = {"_lights_", "_materials_", "_xmp", "_gpu_instancing",
                                                           "_node_visibility"};
    if (!member(object, "extensions").is_object()) return;
    std::erase_if(object["extensions"].get_ref<Json::object_t&>(), [&](const auto& extension) {
      const std::string& name = extension.first;
      if (std::ranges::any_of(kHarmless, [&](auto part) { return name.find(part) != std::string::npos; })) return false;
      if (dropped_.insert(name).second)
        draft_.job.monitor.warn({draft_.job.file},
                                fmt::format("{} is left out, since the nodes that it was made for have changed", name));
      return true;
    });
    if (object["extensions"].empty()) object.erase("extensions");
  }

  void add_joints() {
    const std::size_t old_count = list(draft_.source, "nodes").size();
    const std::vector<int> old = draft_.match(
        "nodes", skeleton_.names(), old_count > 0 ? std::span(draft_.document->node_of_joint) : std::span<const int>());
    draft_.keeps_nodes = draft_.document != nullptr && old.size() - std::ranges::count(old, -1) == old_count;
    nodes_.resize(old.size());
    int next = draft_.keeps_nodes ? static_cast<int>(old_count) : 0;
    for (int joint = 0; joint < skeleton_.size(); ++joint) {
      const Joint& own = skeleton_[joint];
      const int index = draft_.node_of_joint.emplace_back(draft_.keeps_nodes && old[joint] >= 0 ? old[joint] : next++);
      Json& node = nodes_[index] = draft_.entry("nodes", old[joint], own.name);
      for (const char* key : {"children", "matrix", "mesh", "skin", "weights"}) node.erase(key);
      if (!draft_.keeps_nodes) {
        node["name"] = own.name;  // "node7" can no longer be told from the index.
        drop_extensions(node);
      }
      put_transform(node, own.rest);
      put_note(node, "tip", own.tip ? to_json({own.tip->data(), 3}) : Json());
      if (own.parent >= 0) nodes_[draft_.node_of_joint[own.parent]]["children"].push_back(index);
      root_of_.push_back(own.parent < 0 ? joint : root_of_[own.parent]);
    }
  }

  /// A node that stays where `joint` is, for what glTF allows only once to a node.
  int add_child(int joint, const std::string& name) {
    nodes_[draft_.node_of_joint[joint]]["children"].push_back(nodes_.size());
    nodes_.push_back({{"name", name}});
    return static_cast<int>(nodes_.size()) - 1;
  }

  int add_skin(const Skin& skin, int old) {
    if (skin.joints.empty()) return -1;
    Json json = draft_.entry("skins", old, skin.name);
    json["joints"] = Json::array();
    std::set<int> seen;
    std::vector<float> binds;
    for (std::size_t slot = 0; slot < skin.joints.size(); ++slot) {
      const int joint = skin.joints[slot];
      json["joints"].push_back(seen.insert(joint).second
                                   ? draft_.node_of_joint[joint]
                                   : add_child(joint, fmt::format("{}.{}", skeleton_[joint].name, nodes_.size())));
      if (root_of_[joint] != root_of_[skin.joints[0]]) needs_one_root_ = true;
      Affine bind = skin.inverse_binds[slot].matrix().allFinite() ? skin.inverse_binds[slot] : Affine::Identity();
      bind.makeAffine();
      binds.insert(binds.end(), bind.data(), bind.data() + 16);
    }
    json["inverseBindMatrices"] = draft_.output.add_shared(std::move(binds), 16, Use::Binds);
    if (!holds_all(member(json, "skeleton"), skin)) json.erase("skeleton");
    put_note(json, "dualQuaternion", skin.method == SkinningMethod::DualQuaternion ? Json(true) : Json());
    return draft_.append("skins", std::move(json));
  }

  /// Whether all of a skin's joints hang from the source's node `index`.
  [[nodiscard]] bool holds_all(const Json& index, const Skin& skin) const {
    if (!draft_.keeps_nodes || !index.is_number_integer()) return false;
    const auto top =
        static_cast<int>(std::ranges::find(draft_.node_of_joint, index.get<int>()) - draft_.node_of_joint.begin());
    return std::ranges::all_of(skin.joints, [&](int joint) { return skeleton_.is_below(joint, top); });
  }

  /// Importers make bones only of nodes that a skin names.
  void add_armatures() {
    const std::vector<Affine> world = world_matrices(skeleton_, skeleton_.rest_pose());
    std::map<int, Skin> skins;
    for (int joint = 0; joint < skeleton_.size(); ++joint) {
      Skin& skin = skins[root_of_[joint]];
      skin.joints.push_back(joint);
      skin.inverse_binds.push_back(world[joint].inverse());
    }
    for (const auto& [root, skin] : skins) add_skin(skin, -1);
  }

  int skin_of(const Part& part) {
    if (part.skin < 0 || character_.meshes[part.mesh].influences.empty()) return -1;
    const int loose_slot = draft_.meshes[part.mesh].loose_slot;
    if (loose_slot < 0) return skins_[part.skin];
    Skin skin = character_.skins[part.skin];
    skin.joints.insert(skin.joints.begin() + loose_slot, part.joint);
    skin.inverse_binds.insert(skin.inverse_binds.begin() + loose_slot, Affine::Identity());
    return add_skin(skin, -1);
  }

  void add_part(const Part& part) {
    const Mesh& mesh = character_.meshes[part.mesh];
    int& index = draft_.node_of_part.emplace_back(-1);
    if (draft_.meshes[part.mesh].index < 0) return;
    index = draft_.node_of_joint[part.joint];
    if (nodes_[index].contains("mesh"))
      index = add_child(part.joint, fmt::format("{}.{}", skeleton_[part.joint].name, nodes_.size()));
    nodes_[index]["mesh"] = draft_.meshes[part.mesh].index;
    if (const int skin = skin_of(part); skin >= 0) nodes_[index]["skin"] = skin;
    if (part.weights.empty() || mesh.morph_targets.empty()) return;
    Weights weights = part.weights;
    weights.resize(mesh.morph_targets.size());
    for (std::size_t target = part.weights.size(); target < weights.size(); ++target)
      weights[target] = mesh.morph_targets[target].weight;
    nodes_[index]["weights"] = to_json(weights);
  }

  void add_scenes() {
    std::set<int> roots;
    for (int joint = 0; joint < skeleton_.size(); ++joint)
      if (skeleton_.parent(joint) < 0) roots.insert(draft_.node_of_joint[joint]);
    if (needs_one_root_) {  // A skin's joints must have a common root.
      nodes_.push_back({{"name", "Scene"}, {"children", roots}});
      roots = {static_cast<int>(nodes_.size()) - 1};
    }
    Json scenes = list(draft_.source, "scenes");
    std::size_t shown = whole(draft_.source, "scene");
    if (shown >= scenes.size() || !draft_.keeps_nodes) {
      scenes = Json::array({shown < scenes.size() ? scenes[shown] : Json::object()});
      scenes[shown = 0].erase("nodes");
    }
    // A root of the source that was in no scene stays out. Any other root that is in none joins the one shown.
    std::set<int> unplaced = roots;
    for (std::size_t node = 0; node < list(draft_.source, "nodes").size() && draft_.keeps_nodes; ++node)
      if (scenes[shown].contains("nodes")) unplaced.erase(static_cast<int>(node));
    for (const Json& node : list(draft_.source, "nodes"))
      for (const Json& child : list(node, "children"))
        if (roots.contains(child.get<int>())) unplaced.insert(child.get<int>());
    for (Json& scene : scenes) {
      const Json listed = list(scene, "nodes");
      scene.erase("nodes");
      for (const Json& node : listed) {
        if (roots.contains(node.get<int>())) scene["nodes"].push_back(node);
        unplaced.erase(node.get<int>());
      }
    }
    for (const int node : unplaced) scenes[shown]["nodes"].push_back(node);
    draft_.root["scenes"] = std::move(scenes);
    draft_.root["scene"] = shown;
  }

  Draft& draft_;
  const Character& character_;
  const Skeleton& skeleton_;
  Json::array_t nodes_;
  std::vector<int> root_of_;  ///< By joint.
  std::vector<int> skins_;    ///< Where each of the character's went.
  std::set<std::string> dropped_;
  bool needs_one_root_ = false;
};

}  // namespace

void write_nodes(Draft& draft) { NodeWriter(draft).run(); }

}  // namespace gambol::detail::gltf
