#pragma once

// A puppet's positions are pixels of its picture: x to the right and y down, from the top left corner.

#include <string>
#include <string_view>
#include <vector>

#include "gambol/core/math.h"
#include "gambol/draw/picture.h"

namespace gambol::puppet {

/// A point by which a figure can be moved.
struct Handle {
  std::string name;  ///< Empty, or unlike any other's.
  Vec2 at = Vec2::Zero();
  bool pinned = false;  ///< It stays where it was drawn, unless it is moved itself.
  float floppy = 0;     ///< From 0 to 1: how loosely it trails on a spring while nothing holds it.
  float depth = 0;      ///< Where parts cross, the one near the handle with the greater depth is in front.
};

/// Two handles that keep their distance, with the part between them straight.
struct Bone {
  int from = 0;
  int to = 0;
};

struct Handles {
  static constexpr int kMostPoints = 64;
  static constexpr int kMostBones = 64;

  std::vector<Handle> points;
  std::vector<Bone> bones;

  /// The handle with this name, or -1.
  [[nodiscard]] int find(std::string_view name) const;
};

/// Throws unless there is a handle, names are distinct, numbers are in range and each bone joins two handles of its
/// own.
void validate(const Handles& handles);

enum class BodyPlan {
  Auto,   ///< A human skeleton if the shape stands on two legs, else Free.
  Human,  ///< A human skeleton, whatever the shape.
  Free,   ///< A handle in the body and bones along each limb.
};

/// Handles for the shape in a picture's alpha. A human skeleton has `hips`, `neck` and `head`, and for `left_` and
/// `right_`: `hip`, `knee`, `foot`, and where there is an arm `shoulder`, `elbow` and `hand`. Left is the figure's own
/// as it faces us, so it is on the picture's right.
[[nodiscard]] Handles suggest_handles(const Picture& figure, BodyPlan plan = BodyPlan::Auto);

}  // namespace gambol::puppet
