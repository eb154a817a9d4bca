#pragma once

#include <deque>

#include "gambol/diff/curve_difference.h"
#include "gambol/diff/pairing.h"

namespace gambol::detail {

/// One clip in two revisions, with the later one in the earlier one's axes.
struct MotionPair {
  MotionPair() = default;
  MotionPair(MotionPair&&) noexcept = default;

  const Clip* clip_before = nullptr;
  const Clip* clip_after = nullptr;
  std::vector<JointMotion> before;  ///< By earlier joint.
  std::vector<JointMotion> after;   ///< By later joint.
  std::deque<Track> rewritten;      ///< Holds the tracks that had to be converted.
};

/// Expresses a later revision in the unit and joint axes of an earlier one. Two files may show the same motion with
/// no number in common: one is Z up, or has a scaled "Armature" on top, or is a BVH, whose joints never turn at rest.
class Counterpart {
 public:
  /// All three must outlive it.
  Counterpart(const Character& before, const Character& after, const Pairing& joints);

  /// A later joint's local transform, as the earlier revision would state it.
  [[nodiscard]] Transform convert(int joint, const Transform& local) const { return convert(frames_, joint, local); }
  [[nodiscard]] MotionPair motions(const Clip& before, const Clip& after) const;

  /// From the later revision's world to the earlier one's: the identity unless a unit or up axis was guessed wrongly.
  [[nodiscard]] const Transform& world() const { return frames_.world; }
  /// From a later joint's own frame to its partner's.
  [[nodiscard]] const Transform& axes(int joint) const { return frames_.axes[joint]; }
  /// How many joints have axes unlike those of most.
  [[nodiscard]] int joints_with_own_axes() const;

 private:
  using Probe = std::pair<Pose, Pose>;
  struct Misfit {
    float at_rest = 0;
    float all = 0;
  };
  struct Frames {
    Transform world;
    std::vector<Transform> axes;
    std::vector<Transform> parents;  ///< From the frame of a later joint's parent to that of its partner's parent.
  };

  [[nodiscard]] static Transform convert(const Frames& frames, int joint, const Transform& local);
  [[nodiscard]] std::vector<Transform> possible_worlds() const;
  [[nodiscard]] Frames frames_for(const Transform& world, bool by_rest_pose) const;
  [[nodiscard]] std::optional<Transform> bridge(const Frames& frames, int joint) const;
  [[nodiscard]] float misfit(const Frames& frames, int joint, std::span<const Probe> probes) const;
  [[nodiscard]] Misfit misfit(const Frames& frames) const;

  const Character& before_;
  const Character& after_;
  const Pairing& joints_;
  std::vector<Probe> probes_;  ///< The rest poses, then a few of a clip that both have.
  Frames frames_;
};

}  // namespace gambol::detail
