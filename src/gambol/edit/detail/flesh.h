#pragma once

#include <optional>

#include "gambol/edit/detail/anatomy.h"
#include "gambol/rig/character.h"

namespace gambol::detail {

/// What a character's meshes add to its skeleton: a trunk for the arms to go round, and soles to stand on.
class Flesh {
 public:
  Flesh(const Character& character, const Anatomy& anatomy);

  /// How high the toe points are over the lowest vertex of the feet, if the feet have any.
  [[nodiscard]] std::optional<float> toe_height() const { return toe_height_; }

  /// Swings each arm outwards from the shoulder, smoothly, by as much as keeps it out of the body.
  void clear_arms(const Anatomy& anatomy, Frames& frames) const;

 private:
  static constexpr int kFaces = 96;
  /// A convex shape that moves with a joint: how far it reaches in each of a fixed set of directions.
  struct Hull {
    int joint;
    Quat axes;  ///< The directions are those of the body part.
    std::array<float, kFaces> reach;
  };

  /// How far the arm is in the body after a turn of `swing` about its shoulder.
  [[nodiscard]] float depth(std::span<const Transform> world, const Arm& arm, const Quat& swing) const;
  /// The least turn that frees the arm, as axis times angle.
  [[nodiscard]] Vec3 way_out(const Anatomy& anatomy, std::span<const Transform> world, int side) const;

  std::array<Vec3, kFaces> directions_;
  std::vector<Hull> hulls_;
  float arm_radius_ = 0;
  std::optional<float> toe_height_;
};

}  // namespace gambol::detail
