#include "gambol/play/character_target.h"

#include <set>

#include "gambol/play/detail/unknown_name.h"
#include "gambol/play/look_at.h"
#include "gambol/play/packed_clip.h"
#include "gambol/rig/skinning.h"

namespace gambol {

std::vector<std::string> node_names(const Skeleton& skeleton) {
  std::vector<std::string> names = skeleton.names();
  std::set<std::string> taken(names.begin(), names.end());
  std::map<std::string, int> counts;
  for (std::string& name : names) {
    int& count = counts[name];
    if (++count == 1) continue;
    while (!taken.insert(fmt::format("{}#{}", name, count)).second) ++count;
    name = fmt::format("{}#{}", name, count);
  }
  return names;
}

CharacterTarget::CharacterTarget(Skeleton skeleton)
    : skeleton_(std::move(skeleton)),
      names_(node_names(skeleton_)),
      mixed_(skeleton_.rest_pose()),
      pose_(mixed_),
      weights_(mixed_.size()) {
  for (int joint = 0; joint < skeleton_.size(); ++joint) {
    const std::string& name = names_[joint];
    Transform& local = mixed_[joint];
    local.rotation.normalize();
    add(name, "translation", local.translation).add(name, "rotation", local.rotation).add(name, "scale", local.scale);
    if (skeleton_.parent(joint) >= 0) set_parent(name, names_[skeleton_.parent(joint)]);
  }
}

CharacterTarget::CharacterTarget(const Character& character) : CharacterTarget(character.skeleton) {
  for (const Part& part : character.parts)
    if (Weights own = morph_weights(character, part, nullptr, 0); own.size() > weights_[part.joint].size())
      weights_[part.joint] = std::move(own);
  for (int joint = 0; joint < skeleton_.size(); ++joint)
    if (!weights_[joint].empty()) add(names_[joint], "weights", weights_[joint]);
}

std::vector<int> CharacterTarget::find_chain(const std::string& goal, const std::vector<std::string>& names) const {
  const FilePosition where{.place = fmt::format("goal \"{}\"", goal)};
  if (goal.empty() || has(goal, "target"))
    throw Error(where, "the name is empty or taken", "give each goal a name of its own");
  if (names.empty()) throw Error(where, "it names no joint", "list its joints from the body outwards");
  std::vector<int> chain;
  for (const std::string& name : names) {
    const auto joint = static_cast<int>(std::ranges::find(names_, name) - names_.begin());
    if (joint == skeleton_.size()) throw detail::unknown_name("joint", name, names_).within(where);
    if (!chain.empty() && (joint == chain.back() || !skeleton_.is_below(joint, chain.back())))
      throw Error(where, fmt::format("joint \"{}\" does not hang from \"{}\"", name, names_[chain.back()]),
                  "list its joints from the body outwards");
    chain.push_back(joint);
  }
  return chain;
}

ReachGoal& CharacterTarget::add_goal(ReachGoal goal) {
  std::vector<int> chain = find_chain(goal.name, goal.joints);
  if (chain.size() == 1)
    while (chain.size() < 3 && skeleton_.parent(chain[0]) >= 0) chain.insert(chain.begin(), skeleton_.parent(chain[0]));
  if (chain.size() != 3)
    throw Error(fmt::format("goal \"{}\" has a limb of {} joints", goal.name, chain.size()),
                "name three, or one that has two above it");
  ReachGoal& kept = reaches_.emplace_back(Reaching{std::move(goal), {chain[0], chain[1], chain[2]}}).goal;
  add(kept.name, "target", kept.target).add(kept.name, "weight", kept.weight);
  return kept;
}

LookGoal& CharacterTarget::add_goal(LookGoal goal) {
  std::vector<int> chain = find_chain(goal.name, goal.joints);
  if (!(goal.forward.norm() > 0) || !(goal.limit >= 0))
    throw Error(fmt::format("goal \"{}\" has no forward direction, or a negative limit", goal.name),
                "give a direction such as (0, 0, 1), and a limit of 0 or more");
  const Vec3 forward =
      world_transform(skeleton_, skeleton_.rest_pose(), chain.back()).rotation.conjugate() * goal.forward;
  LookGoal& kept = looks_.emplace_back(Looking{std::move(goal), std::move(chain), forward}).goal;
  add(kept.name, "target", kept.target).add(kept.name, "weight", kept.weight);
  return kept;
}

void CharacterTarget::finish(const GroundMove& placement) {
  const Transform ground = in_place_ ? Transform() : placement.transform();
  for (int joint = 0; joint < skeleton_.size(); ++joint) {
    pose_[joint] = skeleton_.parent(joint) < 0 ? ground * mixed_[joint] : mixed_[joint];
    pose_[joint].rotation.normalize();
  }
  for (const auto& [goal, joints, forward] : looks_)
    look_at(skeleton_, pose_, joints, forward, goal.target, {goal.weight, goal.limit});
  for (const auto& [goal, limb] : reaches_) {
    if (!(goal.weight > 0)) continue;
    const std::array joints{limb.upper, limb.middle, limb.end};
    const std::array before{pose_[limb.upper].rotation, pose_[limb.middle].rotation, pose_[limb.end].rotation};
    reach(skeleton_, pose_, limb, goal.target, ground.rotation * goal.bend_towards);
    for (std::size_t index = 0; index < joints.size() && goal.weight < 1; ++index)
      pose_[joints[index]].rotation = slerp(before[index], pose_[joints[index]].rotation, goal.weight);
  }
}

void CharacterTarget::write_matrices(std::span<Matrix34> world) const {
  if (world.size() != pose_.size())
    throw Error(fmt::format("{} matrices do not fit {} joints", world.size(), pose_.size()), "give one per joint");
  for (int joint = 0; joint < skeleton_.size(); ++joint) {
    const int parent = skeleton_.parent(joint);
    world[joint] = to_matrix34(parent < 0 ? pose_[joint].matrix() : to_affine(world[parent]) * pose_[joint].matrix());
  }
}

}  // namespace gambol
