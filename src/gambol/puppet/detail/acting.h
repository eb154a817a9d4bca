#pragma once

#include "gambol/puppet/mocap.h"

namespace gambol::puppet {

/// What a performer does on one frame, flattened onto the page and free of their proportions. Lengths are in legs.
/// Pairs are the performer's left and right. A limb's angle is from straight down towards the page's right.
struct Act {
  float travel = 0;  ///< Along the page, since the start.
  float height = 0;  ///< Of the hips over where a flat foot's ankle is.
  float lean = 0;    ///< Of the spine from upright, towards the page's right.
  float nod = 0;     ///< Of the head, likewise.
  std::array<float, 2> upper_arm{};
  std::array<float, 2> forearm{};
  std::array<float, 2> stride{};  ///< How far right of its place under the hips each ankle is.
  std::array<float, 2> lift{};    ///< Of each foot's lowest point; 0 while it is planted.
  std::array<float, 2> pitch{};   ///< By which each foot points down.
};

struct Acting {
  double fps = 30;
  float forward = 0;  ///< 1 facing the page's right, -1 its left, and 0 facing us.
  std::vector<Act> acts;
};

/// The view turns with the performer, so that a walk round a corner stays a walk. From the side they face `forward`.
[[nodiscard]] Acting watch(const Skeleton& skeleton, const Clip& clip, const MocapOptions& options, float forward);

}  // namespace gambol::puppet
