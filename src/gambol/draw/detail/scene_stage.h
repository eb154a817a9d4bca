#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "gambol/core/monitor.h"
#include "gambol/draw/detail/stage.h"
#include "gambol/draw/detail/wardrobe.h"
#include "gambol/rig/body.h"
#include "gambol/rig/character.h"

namespace gambol::detail {

/// A character and its clip, sorted into what is drawn and what is looked at. The subject is what the camera keeps
/// in view: the followed node, or else all that moves.
class SceneStage : public Stage {
 public:
  /// `clip` may be null. Both it and `character` must outlive the stage.
  SceneStage(const Character& character, const Clip* clip, std::string_view follow, bool bones, const Monitor& monitor);

  [[nodiscard]] Moment moment(double time) const override;
  void pose(double time, Cast cast, const Camera& camera, std::vector<Surface>& surfaces) const override;
  [[nodiscard]] std::size_t figures() const override { return bodies_.size(); }

 private:
  /// A box that moves with a joint, or stands still for joint -1.
  struct Hull {
    int joint;
    Box box;
  };
  struct Bone {
    int joint;
    int child;  ///< -1 for one that ends at the joint's tip.
    int side;
  };

  [[nodiscard]] Pose local_pose(double time) const;
  [[nodiscard]] std::vector<bool> moving_joints() const;
  void sort_parts(const std::vector<bool>& moving);
  void add_hulls(const Part& part);
  [[nodiscard]] std::vector<bool> bare_joints(const std::vector<Body>& bodies, const std::vector<bool>& moving) const;
  void add_bones(const std::vector<bool>& wanted, const std::vector<Body>& bodies);
  void find_anchors(const std::vector<bool>& moving);
  void measure_subject();
  void add_near_scenery();
  void pose_bones(std::span<const Affine> world, Cast cast, std::vector<Surface>& surfaces) const;

  const Character& character_;
  const Clip* clip_;
  std::vector<bool> followed_;  ///< By joint.
  std::vector<Body> bodies_;    ///< In the subject.
  std::vector<int> anchors_;
  std::vector<Hull> hulls_;
  std::optional<Wardrobe> wardrobe_;
  std::vector<const Part*> subject_parts_;
  std::vector<const Part*> other_parts_;
  std::vector<Bone> bones_;
};

}  // namespace gambol::detail
