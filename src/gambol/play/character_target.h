#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "gambol/play/clip_sample.h"
#include "gambol/play/target.h"
#include "gambol/rig/character.h"
#include "gambol/rig/ik.h"

namespace gambol {

/// Two-bone IK. Its `target` and `weight` are properties of a node with its name, so curves can drive them.
struct ReachGoal {
  std::string name;
  std::vector<std::string> joints;  ///< Upper, middle and end; or the end alone, with the two above it.
  Vec3 target = Vec3::Zero();       ///< In the world.
  float weight = 1;
  Vec3 bend_towards = Vec3::UnitZ();  ///< Where the middle of a straight limb goes, as the character faces.
};

/// Look-at IK. Its `target` and `weight` are properties of a node with its name, so curves can drive them.
struct LookGoal {
  std::string name;
  std::vector<std::string> joints;  ///< They share the turn, and the last one looks.
  Vec3 target = Vec3::UnitZ();      ///< In the world.
  float weight = 1;
  float limit = kPi;             ///< Radians.
  Vec3 forward = Vec3::UnitZ();  ///< Where the last joint looks in the world in the rest pose.
};

/// The node that stands for each joint: its name, or "name#2" for the second joint of that name.
[[nodiscard]] std::vector<std::string> node_names(const Skeleton& skeleton);

/// A character as a Target. Each joint is a node with "translation", "rotation" and "scale", and "weights" if it holds
/// a mesh with morph targets. The base state is the rest pose.
class CharacterTarget final : public Target {
 public:
  explicit CharacterTarget(Skeleton skeleton);
  explicit CharacterTarget(const Character& character);

  /// Goals are met after the mix, looks before reaches. Change `target` and `weight` through the reference.
  ReachGoal& add_goal(ReachGoal goal);
  LookGoal& add_goal(LookGoal goal);

  /// Leaves root motion out of the pose, for a game that moves the character itself. Goals are then in model space.
  void set_in_place(bool in_place) { in_place_ = in_place; }

  [[nodiscard]] const Skeleton& skeleton() const { return skeleton_; }
  /// Local transforms, with root motion and goals.
  [[nodiscard]] const Pose& pose() const { return pose_; }
  /// The morph weights of the meshes that a joint holds.
  [[nodiscard]] const Weights& weights(int joint) const { return weights_[joint]; }
  /// A world matrix per joint, as MeshSkinner takes them.
  void write_matrices(std::span<Matrix34> world) const;

  void finish(const GroundMove& placement) override;

 private:
  struct Reaching {
    ReachGoal goal;
    Limb limb;
  };
  struct Looking {
    LookGoal goal;
    std::vector<int> joints;
    Vec3 forward;
  };

  [[nodiscard]] std::vector<int> find_chain(const std::string& goal, const std::vector<std::string>& names) const;

  Skeleton skeleton_;
  std::vector<std::string> names_;
  Pose mixed_;
  Pose pose_;
  std::vector<Weights> weights_;
  std::deque<Reaching> reaches_;
  std::deque<Looking> looks_;
  bool in_place_ = false;
};

}  // namespace gambol
