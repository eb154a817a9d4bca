#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "gambol/core/monitor.h"
#include "gambol/draw/detail/render.h"
#include "gambol/rig/body.h"
#include "gambol/rig/character.h"

namespace gambol::detail {

/// A character and its clip, sorted into what is drawn and what is looked at. The subject is what the camera keeps
/// in view: the followed node, or else all that moves.
class Stage {
 public:
  /// `clip` may be null. Both it and `character` must outlive the stage.
  Stage(const Character& character, const Clip* clip, std::string_view follow, bool bones, const Monitor& monitor);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  /// Where the subject is at one time.
  struct Moment {
    double time = 0;
    std::vector<Vec3> outline;  ///< Points that enclose it.
    Box bounds;
    std::vector<Vec3> anchors;  ///< The hips of each figure in it, or the like.
    Vec2 facing;                ///< On the ground.
  };
  [[nodiscard]] Moment moment(double time) const;

  enum class Cast { Subject, Everyone };
  /// Adds what moves, as it stands at `time`.
  void pose(double time, Cast cast, std::vector<Surface>& surfaces) const;
  /// `surfaces` and the scenery, in a picture.
  [[nodiscard]] Picture shoot(const std::vector<Surface>& surfaces, const Camera& camera,
                              const Picture* marks = nullptr) const;

  [[nodiscard]] const Studio& studio() const { return studio_; }
  [[nodiscard]] bool has_scenery() const { return !scenery_.empty(); }
  [[nodiscard]] bool has_figures() const { return !bodies_.empty(); }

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
  void mix_paints(const Monitor& monitor);
  void sort_parts(const std::vector<bool>& moving);
  void add_hulls(const Part& part);
  [[nodiscard]] std::vector<bool> bare_joints(const std::vector<Body>& bodies, const std::vector<bool>& moving) const;
  void add_bones(const std::vector<bool>& wanted, const std::vector<Body>& bodies);
  void find_anchors(const std::vector<bool>& moving);
  void set_studio();
  void add_near_scenery();
  void pose_bones(std::span<const Affine> world, Cast cast, std::vector<Surface>& surfaces) const;

  const Character& character_;
  const Clip* clip_;
  std::vector<bool> followed_;  ///< By joint.
  std::vector<Body> bodies_;    ///< In the subject.
  std::vector<int> anchors_;
  std::vector<Hull> hulls_;
  std::vector<std::optional<Texture>> textures_;
  std::vector<Paint> paints_;
  std::vector<Model> models_;
  std::vector<const Part*> subject_parts_;
  std::vector<const Part*> other_parts_;
  std::vector<Surface> scenery_;
  std::vector<Bone> bones_;
  Studio studio_;
};

}  // namespace gambol::detail
