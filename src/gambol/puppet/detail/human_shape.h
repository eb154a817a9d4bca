#pragma once

#include <optional>

#include "gambol/puppet/detail/medial_tree.h"

namespace gambol::puppet {

/// The parts of a shape that stands on two legs. Pairs are the picture's right and then its left: the figure's own
/// left and right.
struct HumanShape {
  MedialPath spine;  ///< From the pelvis to the middle of the head.
  int neck = -1;     ///< A node of the spine, or -1 if head and body are one.
  std::array<MedialLimb, 2> legs;
  std::array<std::optional<MedialLimb>, 2> arms;
  /// False for a shape whose legs could be walked on, but which is more like an animal or a thing.
  bool convincing = false;
};

/// Nothing if no two things stick out downwards.
[[nodiscard]] std::optional<HumanShape> find_human_shape(const MedialTree& tree);

}  // namespace gambol::puppet
