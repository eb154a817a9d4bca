#include "gambol/io/formats/usd/figure.h"

#include <map>

#include "gambol/io/detail/unique_names.h"
#include "gambol/io/formats/usd/text.h"

namespace gambol::detail::usd {
namespace {

/// For each joint, the first root of those that skins tie to its own.
std::vector<int> tied_roots(const Character& character) {
  std::vector<int> leader(character.skeleton.size());
  for (int joint = 0; joint < std::ssize(leader); ++joint)
    leader[joint] = character.skeleton.parent(joint) < 0 ? joint : leader[character.skeleton.parent(joint)];
  const auto find = [&](int joint) {
    while (leader[joint] != joint) joint = leader[joint] = leader[leader[joint]];
    return joint;
  };
  for (const Part& part : character.parts)
    for (const int joint : part.skin < 0 ? std::vector<int>() : character.skins[part.skin].joints) {
      const int a = find(joint), b = find(part.joint);
      leader[std::max(a, b)] = std::min(a, b);
    }
  for (int joint = 0; joint < std::ssize(leader); ++joint) leader[joint] = find(joint);
  return leader;
}

/// For each joint, the root of its agent; -1 for props, and for all if there are not several agents.
std::vector<int> agent_roots(const Character& character) {
  const Skeleton& skeleton = character.skeleton;
  std::vector<int> roots = tied_roots(character);
  std::vector<bool> is_agent(roots.size(), false);
  for (const Part& part : character.parts)
    if (part.skin >= 0) is_agent[roots[part.joint]] = true;
  for (int joint = 0; joint < skeleton.size(); ++joint)
    if (skeleton[joint].name.starts_with(skeleton[roots[joint]].name + ":")) is_agent[roots[joint]] = true;
  const bool several = std::count(is_agent.begin(), is_agent.end(), true) > 1;
  for (int& root : roots)
    if (!several || !is_agent[root]) root = -1;
  return roots;
}

Affine inverse_or_identity(const Affine& matrix) {
  const Affine inverse = matrix.inverse();
  return inverse.matrix().allFinite() ? inverse : Affine::Identity();
}

Affine invertible(const Affine& matrix) { return matrix.inverse().matrix().allFinite() ? matrix : Affine::Identity(); }

/// A skin has bind matrices of its own, but a UsdSkel skeleton has one for each joint. A mesh's own transform makes
/// up for a difference that all its joints share, and a further joint for any other.
class FigureBuilder {
 public:
  FigureBuilder(const Character& character, const std::vector<Affine>& rest_world, std::string name)
      : character_(character), rest_world_(rest_world), figure_{.name = std::move(name)} {}

  void add_joint(int joint) {
    const int parent = character_.skeleton.parent(joint);
    bone_of_[joint] = add_bone(joint, parent < 0 ? -1 : bone_of_[parent], character_.skeleton[joint].name);
    figure_.bones.back().bind = invertible(rest_world_[joint]);
  }

  void add_part(int index) {
    const Part& part = character_.parts[index];
    const Mesh& mesh = character_.meshes[part.mesh];
    Binding binding{.part = index};
    bool carries = part.skin < 0 || character_.skins[part.skin].joints.empty();
    if (carries) {
      binding.geometry = figure_.bones[bone_of_[part.joint]].bind;
    } else {
      bind_skin(character_.skins[part.skin], binding);
      for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex)
        carries = carries || total_weight(mesh, vertex) <= 0;
    }
    if (carries) binding.bones.push_back(bone_bound_at(part.joint, binding.geometry, binding.bones));
    for (const MorphTarget& target : mesh.morph_targets)
      binding.shapes.push_back(shape_names_.claim(identifier(target.name, "shape")));
    figure_.bindings.push_back(std::move(binding));
  }

  Figure finish() {
    std::ranges::sort(figure_.bindings, {}, &Binding::part);
    Pose rest = pose_of(figure_, character_.skeleton, nullptr, 0);
    const std::vector<Mat3> lost = round_scales(figure_, rest);
    for (std::size_t bone = 0; bone < lost.size(); ++bone)
      figure_.bones[bone].bind.linear() = figure_.bones[bone].bind.linear() * lost[bone].inverse();
    return std::move(figure_);
  }

 private:
  int add_bone(int joint, int parent, const std::string& name) {
    const std::string token = tokens_.claim(identifier(name, "joint"));
    figure_.bones.push_back({joint, parent, names_.claim(name.empty() ? token : name),
                             parent < 0 ? token : figure_.bones[parent].path + "/" + token});
    return static_cast<int>(figure_.bones.size()) - 1;
  }

  void bind_skin(const Skin& skin, Binding& binding) {
    const auto bound = std::ranges::find_if(skin.joints, [&](int joint) { return bound_.contains(joint); });
    const auto slot = bound == skin.joints.end() ? 0 : bound - skin.joints.begin();
    binding.geometry = invertible(figure_.bones[bone_of_[skin.joints[slot]]].bind * skin.inverse_binds[slot]);
    for (std::size_t each = 0; each < skin.joints.size(); ++each)
      binding.bones.push_back(bone_bound_at(
          skin.joints[each], binding.geometry * inverse_or_identity(skin.inverse_binds[each]), binding.bones));
  }

  /// A bone that moves as `joint` does and has this bind transform. A mesh may list each bone only once.
  int bone_bound_at(int joint, const Affine& bind, std::span<const int> taken) {
    std::vector<int>& choices = bound_[joint];
    for (const int bone : choices)
      if (figure_.bones[bone].bind.affine().isApprox(bind.affine(), 2e-5f) && std::ranges::count(taken, bone) == 0)
        return bone;
    choices.push_back(choices.empty() ? bone_of_[joint]
                                      : add_bone(-1, bone_of_[joint], character_.skeleton[joint].name + "_bind"));
    figure_.bones[choices.back()].bind = bind;
    return choices.back();
  }

  const Character& character_;
  const std::vector<Affine>& rest_world_;
  Figure figure_;
  std::map<int, int> bone_of_;
  std::map<int, std::vector<int>> bound_;  ///< By joint, the bones whose bind transforms are in use.
  UniqueNames tokens_;
  UniqueNames names_;
  UniqueNames shape_names_;
};

float to_half(float value) {
  constexpr float kLargest = 65504;
  return static_cast<float>(Eigen::half(std::clamp(value, -kLargest, kLargest)));
}

}  // namespace

std::vector<Figure> find_figures(const Character& character, bool as_one) {
  const Skeleton& skeleton = character.skeleton;
  const std::vector<int> roots = as_one ? std::vector<int>(skeleton.size(), -1) : agent_roots(character);
  const std::vector<Affine> rest_world = world_matrices(skeleton, skeleton.rest_pose());
  const bool alone = std::ranges::count(roots, -1) == std::ssize(roots);
  std::map<int, FigureBuilder> builders;
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const std::string name = roots[joint] >= 0 ? skeleton[roots[joint]].name : alone ? "Character" : "Props";
    builders.try_emplace(roots[joint], character, rest_world, name).first->second.add_joint(joint);
  }
  for (const bool skinned : {true, false})  // Skins first, since a rigid part can take any bind transform.
    for (int part = 0; part < std::ssize(character.parts); ++part)
      if ((character.parts[part].skin >= 0) == skinned) builders.at(roots[character.parts[part].joint]).add_part(part);
  std::vector<Figure> figures;
  figures.reserve(builders.size());
  for (auto& [root, builder] : builders) figures.push_back(builder.finish());
  return figures;
}

Pose pose_of(const Figure& figure, const Skeleton& skeleton, const Clip* clip, double time) {
  Pose pose(figure.bones.size());
  for (std::size_t bone = 0; bone < pose.size(); ++bone) {
    const int joint = figure.bones[bone].joint;
    if (joint < 0) continue;
    const Transform& rest = skeleton[joint].rest;
    pose[bone] = rest;
    if (clip == nullptr || joint >= std::ssize(clip->tracks)) continue;
    const Track& track = clip->tracks[joint];
    pose[bone] = {track.translation.at(time, rest.translation), track.rotation.at(time, rest.rotation).normalized(),
                  track.scale.at(time, rest.scale)};
  }
  return pose;
}

std::vector<Mat3> round_scales(const Figure& figure, Pose& pose) {
  std::vector<Mat3> lost(pose.size(), Mat3::Identity());
  for (std::size_t bone = 0; bone < pose.size(); ++bone) {
    Transform& local = pose[bone];
    const int parent = figure.bones[bone].parent;
    Mat3 stretch = local.scale.asDiagonal();
    if (parent >= 0 && !lost[parent].isIdentity(1e-6f)) {  // Less is a float's noise, and would make still joints move.
      local.translation = lost[parent] * local.translation;
      const Mat3 turn = local.rotation.toRotationMatrix();
      stretch = turn.transpose() * lost[parent] * turn * stretch;
    }
    local.scale = local.scale.unaryExpr(&to_half);
    if (local.scale.cwiseAbs().minCoeff() > 0) lost[bone] = local.scale.cwiseInverse().asDiagonal() * stretch;
  }
  return lost;
}

float total_weight(const Mesh& mesh, std::size_t vertex) {
  float total = 0;
  for (const Influence& influence : mesh.influences_of(vertex)) total += influence.weight;
  return total;
}

}  // namespace gambol::detail::usd
