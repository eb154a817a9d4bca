#pragma once

#include <optional>

#include "gambol/edit/detail/anatomy.h"

namespace gambol::detail {

/// For two figures on one rig, with the same names and axes: each target joint's source joint, or -1. Else nothing.
[[nodiscard]] std::vector<int> match_same_rig(const Figure& from, const Figure& to);

/// Turns one figure's joints so that each of its body parts is turned as another's is.
class PoseMap {
 public:
  /// Keeps both anatomies by reference. `same_rig` is from `match_same_rig`.
  PoseMap(const Anatomy& from, const Anatomy& to, std::vector<int> same_rig);

  /// Makes `target` turn as `source` does, over what was found. For a source of -1 it keeps its rest rotation.
  void assign(int target, int source);

  /// Writes the target's whole local pose. Its hips are turned, but not yet placed.
  void apply(std::span<const Transform> source_local, std::span<const Transform> source_world,
             std::span<Transform> pose) const;

 private:
  /// A target part that turns between two source parts.
  struct Link {
    int target, first, second;
    float mix = 0;
  };
  struct Twister {
    int joint;
    float share;  ///< Of the twist between the elbow and the hand.
  };
  struct LimbLink {
    Limb from, to;
    int hand = -1;  ///< The source's, for an arm.
    std::vector<Twister> twisters;
  };
  struct Assigned {
    int target, source;
    Quat offset;
  };

  void link(int target, int source);
  void link_chains(const std::vector<int>& targets, const std::vector<int>& sources);
  void link_arm(int side);
  void turn_limb(const LimbLink& limb, std::span<const Transform> source, std::span<std::optional<Quat>> parts) const;

  const Anatomy& from_;
  const Anatomy& to_;
  std::vector<int> same_rig_;
  std::vector<Link> links_;
  std::vector<LimbLink> limbs_;
  std::vector<Assigned> assigned_;
};

}  // namespace gambol::detail
