#pragma once

#include <vector>

#include "gambol/rig/body.h"
#include "gambol/rig/frames.h"

namespace gambol {

/// A two-legged skeleton, with its parts found.
struct Figure {
  Figure() = default;
  /// Throws if the skeleton has no pair of legs.
  explicit Figure(Skeleton joints);
  Figure(Skeleton joints, const Body& parts);

  Skeleton skeleton;
  Body body;
  /// Leg length over an adult's 0.85 m. Every threshold in metres is multiplied by it.
  float size = 1;
};

/// Hips, head, knees, ankles, elbows and wrists, as far as the body has them: the joints that the eye follows.
[[nodiscard]] std::vector<int> landmark_joints(const Body& body);

/// The same body in a skeleton where joint j has become `renumbered[j]`.
[[nodiscard]] Body renumbered_body(Body body, std::span<const int> renumbered);

/// A figure and what it does.
struct Performance {
  Figure figure;
  Frames frames;
};

/// The figure alone, with its hips as joint 0: whatever is above them and any scale are baked in, and bones keep the
/// lengths that they have on the middle frame.
[[nodiscard]] Performance isolate(const Figure& figure, const Frames& frames);

/// Moves the hips of a local pose by a rigid motion of the world.
void move_hips(const Figure& figure, std::span<Transform> pose, const Transform& motion);

}  // namespace gambol
