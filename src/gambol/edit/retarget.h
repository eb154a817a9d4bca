#pragma once

#include <memory>
#include <span>

#include "gambol/core/monitor.h"
#include "gambol/edit/feet.h"
#include "gambol/rig/character.h"
#include "gambol/rig/joint_map.h"

namespace gambol {

/// Plays one two-legged figure's motion on another. Copies share their tables, and any thread may use one.
///
/// `typical` is some upright motion of the source. It shows how elbows bend and feet lie flat, and how the figure
/// stands if its zero pose is neither a T-pose nor an A-pose.
class Retargeter {
 public:
  /// To a skeleton that stands in its rest pose, or that is of the source's own rig.
  Retargeter(const Figure& from, const Frames& typical, const Skeleton& to, const JointMap& map = {});
  /// To a character. Its skin gives the bind pose, its meshes the soles and the room that the arms need, and its
  /// clips what no pose does.
  Retargeter(const Figure& from, const Frames& typical, const Character& to, const JointMap& map = {});
  /// To another captured skeleton, with some upright motion of its own.
  Retargeter(const Figure& from, const Frames& typical, const Figure& to, const Frames& to_typical);

  [[nodiscard]] const Figure& target() const;
  /// The target's leg length over the source's.
  [[nodiscard]] float scale() const;
  /// The heights of the target's foot points when it stands on y = 0.
  [[nodiscard]] const SoleHeights& soles() const;

  /// Local poses of the whole target skeleton. On every frame its hips are over the source's hips times `scale`.
  /// Feet are held wherever `contacts` has them planted, or where they are found to be if it is empty. A flat floor
  /// comes out at y = 0; steps and slopes keep their heights, times `scale`.
  [[nodiscard]] Frames operator()(const Frames& source, std::span<const Planted> contacts = {}) const;

 private:
  class Plan;
  std::shared_ptr<const Plan> plan_;
};

/// `target` with all of `source`'s clips in place of its own, each at its own rate and with its labels.
/// Motion takes the place of a leading T-pose frame.
[[nodiscard]] Character retarget(const Character& source, Character target, const JointMap& map = {},
                                 const Monitor& monitor = {});

}  // namespace gambol
