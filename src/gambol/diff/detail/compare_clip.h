#pragma once

#include "gambol/diff/compare.h"
#include "gambol/diff/detail/counterpart.h"

namespace gambol::detail {

/// What every step of a comparison looks at.
struct Sides {
  const Character& before;
  const Character& after;
  const Pairing& joints;
  const Counterpart& counterpart;
  const Tolerances& tolerances;
};

[[nodiscard]] inline bool same_format(const Character& before, const Character& after) {
  const Document *a = before.document.get(), *b = after.document.get();
  return a == nullptr || b == nullptr ? a == b : typeid(*a) == typeid(*b);
}

/// Fills all of `result` but its names, indices, times and rates, which it must already have.
void compare_clip(const Sides& sides, bool retiming, const Monitor& monitor, ClipComparison& result);

/// Puts a joint's later morph weights in the order of its earlier targets, followed by those that are new.
/// Returns the targets' names in that order, for each later joint.
std::vector<std::vector<std::string>> align_morph_targets(const Sides& sides, MotionPair& motions);

/// Whether a later joint's rotation differs in `span` only by the way from one frame of a BVH to the next.
[[nodiscard]] bool is_bvh_leeway(const Sides& sides, int joint, const JointMotion& before, const JointMotion& after,
                                 const DifferingSpan& span, double slack);

/// Gives the largest changes their effects and delays.
void explain_changes(const Sides& sides, const MotionPair& motions, ClipComparison& clip);

struct ClipEnds {
  bool start_counts = true;     ///< A first key at another time is a change.
  bool same_last_pose = false;  ///< The clip hurries or lingers to its old last pose, and was not cut off or extended.
  double same_time = 0;
};
/// A clip's shift, retime, cuts and trims.
[[nodiscard]] std::vector<std::string> timing_words(const ClipComparison& clip, const ClipEnds& ends);

/// Adds the findings on meshes, skins and morph targets.
void compare_meshes(const Sides& sides, std::vector<Finding>& findings);
/// Adds the findings on materials and pictures, as far as a Character holds them.
void compare_materials(const Character& before, const Character& after, std::vector<Finding>& findings);

[[nodiscard]] std::optional<Alignment> find_retiming(const MotionPair& motions, const Pairing& joints,
                                                     const Tolerances& tolerances, const Monitor& monitor);

}  // namespace gambol::detail
