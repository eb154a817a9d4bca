#pragma once

// FBX models as joints that have only a translation, a rotation and a scale.

#include "gambol/io/formats/fbx/take.h"
#include "gambol/rig/skeleton.h"

namespace gambol::detail::fbx {

enum class Channel { Translation, Rotation, Scale };

/// How a model takes its parent's scale. The values are those of InheritType.
enum class Inherit { AxisByAxis, AsMatrix, Not };

struct Model {
  const Object* object = nullptr;
  int parent = -1;
  Inherit inherit = Inherit::AsMatrix;
  int scale_source = -1;  ///< The model whose whole scale multiplies this one's, axis by axis.
  int joint = -1;
  /// What meshes and skins follow. A child that does not inherit an uneven scale as a matrix would need shear to undo
  /// it, so such a scale goes on a joint of its own, below `joint`. Otherwise the two are one.
  int scaled_joint = -1;

  [[nodiscard]] bool is_split() const { return scaled_joint != joint; }
};

/// The properties that place one model.
class Placement {
 public:
  /// At rest if `take` is null.
  Placement(const Object& model, Take* take);

  [[nodiscard]] Vec3d translation(double time) const;
  [[nodiscard]] Quatd rotation(double time) const;
  [[nodiscard]] Vec3d scale(double time) const { return to_vector(scaling_.at(time)); }
  /// Appends the properties that a channel depends on.
  void add_inputs(Channel channel, std::vector<const Property*>& inputs) const;

 private:
  Property translation_, rotation_, scaling_;
  Property pre_rotation_, post_rotation_;
  Property rotation_offset_, rotation_pivot_, scaling_offset_, scaling_pivot_;
  Quatd pre_turn_;
  Quatd post_turn_;
  bool has_pivots_;
};

class Hierarchy {
 public:
  /// `axes` is applied to the roots: a turn, or a turn and a reflection.
  Hierarchy(Scene& scene, std::deque<Take>& takes, const Mat3& axes);

  /// Parents first.
  [[nodiscard]] const std::vector<Model>& models() const { return models_; }
  /// Null for an object that is not in the hierarchy.
  [[nodiscard]] const Model* find(const Object* object) const;
  [[nodiscard]] int joint_count() const { return static_cast<int>(model_of_joint_.size()); }
  [[nodiscard]] const Model& model_of(int joint) const { return models_[model_of_joint_[joint]]; }
  [[nodiscard]] Skeleton skeleton() const;

  /// The joints' local transforms over one take.
  class Motion {
   public:
    Motion(const Hierarchy& hierarchy, Take* take);
    [[nodiscard]] Vec3d translation(int joint, double time) const;
    [[nodiscard]] Quatd rotation(int joint, double time) const;
    [[nodiscard]] Vec3d scale(int joint, double time) const;
    /// The properties that a channel of a joint depends on.
    [[nodiscard]] std::vector<const Property*> inputs(int joint, Channel channel) const;

   private:
    [[nodiscard]] Vec3d whole_scale(int model, double time) const;
    [[nodiscard]] bool has_own_scale(int joint) const;

    const Hierarchy& hierarchy_;
    std::vector<Placement> placements_;
  };

 private:
  void list_models(Scene& scene);
  void assign_joints(std::deque<Take>& takes);
  /// Whether a model's joint hangs from its parent's unscaled joint.
  [[nodiscard]] bool skips_parent_scale(const Model& model) const;

  std::vector<Model> models_;
  std::unordered_map<const Object*, int> index_;
  std::vector<int> model_of_joint_;
  Quatd turn_;
  double reflection_;  ///< 1 or -1.
};

}  // namespace gambol::detail::fbx
