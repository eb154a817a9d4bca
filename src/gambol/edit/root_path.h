#pragma once

#include <vector>

#include "gambol/rig/root.h"

namespace gambol {

/// One root per frame. Headings are not wrapped, so neighbours are close.
using RootPath = std::vector<Root>;

/// A root's move from one frame to the next, in the first one's own frame: x is to its left and y ahead.
struct RootStep {
  Vec2 move = Vec2::Zero();
  float turn = 0;
};

inline RootStep step_between(const Root& from, const Root& to) {
  return {turned(to.position - from.position, -from.heading), to.heading - from.heading};
}
inline Root after_step(const Root& from, const RootStep& step) {
  return {from.position + turned(step.move, from.heading), from.heading + step.turn};
}

/// Takes the root motion out of `frames`, which then stay over the origin facing +Z, and returns it.
RootPath remove_root_motion(const Figure& figure, Frames& frames);

/// Carries such frames along `path`. `lean`, if given, banks each one about its hips, to its left if positive.
/// `height`, if given, raises it.
void add_root_motion(const Figure& figure, Frames& frames, const RootPath& path, std::span<const float> lean = {},
                     std::span<const float> height = {});

}  // namespace gambol
