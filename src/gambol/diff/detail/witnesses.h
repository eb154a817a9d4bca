#pragma once

#include "gambol/diff/curve_difference.h"
#include "gambol/diff/detail/warp.h"
#include "gambol/diff/pairing.h"

namespace gambol::detail {

/// One channel that moves in both revisions of a clip, and so can tell which moment is which.
struct Witness {
  const Track* before = nullptr;
  const Track* after = nullptr;
  Channel channel = Channel::Rotation;
  int entry = 0;             ///< Which morph target, for weights.
  float per_unit = 1;        ///< Makes the tolerance 1.
  float activity = 0;        ///< How far it strays from its first value, in tolerances.
  Vec4 side = Vec4::Zero();  ///< Of q and -q, the one nearer to this is taken.

  /// In tolerances.
  [[nodiscard]] Vec4 at(const Track& track, double time) const;
  /// The later value less the earlier, in tolerances.
  [[nodiscard]] Vec4 gap(const Vec4& early, const Vec4& late) const {
    return channel == Channel::Rotation && early.dot(late) < 0 ? Vec4(-late - early) : Vec4(late - early);
  }
  [[nodiscard]] const KeyTimes& times(const Track& track) const;
};

/// The most active channels, up to a few dozen.
[[nodiscard]] std::vector<Witness> call_witnesses(std::span<const JointMotion> before,
                                                  std::span<const JointMotion> after, const Pairing& joints,
                                                  const Tolerances& tolerances);

/// One side's values at `times`, each channel scaled to weigh as much as any other.
[[nodiscard]] Signal signal_of(std::span<const Witness> witnesses, const Track* Witness::* side, const KeyTimes& times);

}  // namespace gambol::detail
