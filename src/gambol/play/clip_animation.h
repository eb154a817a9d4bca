#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gambol/play/animation.h"
#include "gambol/rig/clip.h"

namespace gambol {

/// What is taken out of a clip's root, to be summed by an Animator.
enum class RootMotion {
  Auto,  ///< None unless a two-legged figure travels, turns or stands away from the origin; then one of the last two.
  None,  ///< Nothing: the clip plays where it was recorded.
  Straight,  ///< Travel along the ground. The clip is turned to face +Z on average, and a loop of it never veers.
  Full,      ///< Travel and turning.
};

struct ClipOptions {
  std::optional<double> from;  ///< On the clip's time line. By default its first and last keys.
  std::optional<double> to;
  RootMotion root_motion = RootMotion::Auto;
  std::string root;               ///< The joint that carries the travel. By default it is found.
  std::vector<std::string> feet;  ///< Left and right, for footfalls. By default a two-legged figure's ankles.
};

/// A clip as an animation for a CharacterTarget. Each label becomes a marker at its start, and so does each footfall:
/// from the clip's contacts if it has any, else from the motion, whether that travels or stays on the spot.
[[nodiscard]] Animation clip_animation(const Skeleton& skeleton, const Clip& clip, const ClipOptions& options = {});

}  // namespace gambol
