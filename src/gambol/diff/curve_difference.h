#pragma once

// Madges, Miles and Anderson, "AnimDiff: Comparing 3D Animations for Revision Control": two curves are compared at
// the keys of both, each evaluated with its own interpolation.

#include <limits>
#include <string_view>
#include <vector>

#include "gambol/diff/time_map.h"
#include "gambol/diff/tolerances.h"
#include "gambol/rig/character.h"

namespace gambol {

enum class Channel { Translation, Rotation, Scale, Weights };
inline constexpr std::array kChannels = {Channel::Translation, Channel::Rotation, Channel::Scale, Channel::Weights};

/// "translation", "rotation", "scale" or "weights".
[[nodiscard]] std::string_view channel_name(Channel channel);

/// A stretch in which two curves differ, on the later one's time line. It reaches to the keys on either side at
/// which they still agree, so outside it they are the same.
struct DifferingSpan {
  double from = 0;
  double to = 0;
  double peak = 0;  ///< When the difference is largest.
  float max = 0;    ///< Degrees for rotations, distance for vectors, and the largest entry for lists.
};

/// Which moments are compared with which.
struct Alignment {
  TimeMap map;
  /// Only this part of the later time line is compared.
  double from = -std::numeric_limits<double>::infinity();
  double to = std::numeric_limits<double>::infinity();
  /// The later curve may have been sampled again along `map`, at frames this long: detail that fell between its
  /// frames is then no difference. With 0, everything counts.
  double resampled_frame = 0;
  /// Whoever sampled it again interpolated in another way, so between two earlier frames it may stray by up to a
  /// quarter of the way from one to the other.
  bool other_interpolation = false;
};

/// Where two curves of float, Vec3, Quat or Weights differ by more than `tolerance`, in the units of
/// DifferingSpan::max. An empty curve stays at its rest value. Two empty curves have no times, and so no spans.
template <class T>
[[nodiscard]] std::vector<DifferingSpan> differing_spans(const Curve<T>& before, const T& rest_before,
                                                         const Curve<T>& after, const T& rest_after, float tolerance,
                                                         const Alignment& alignment = {},
                                                         double same_time = Tolerances{}.seconds);

/// One joint in one clip, with all that is needed to evaluate it. It points into the clip.
struct JointMotion {
  const Track* track = nullptr;  ///< Never null: a joint that the clip leaves alone has an empty track.
  Transform rest;
  Weights rest_weights;
  float metres_per_unit = 1;  ///< Of its translation, which its parents' scale stretches.
};

/// For every joint of the character.
[[nodiscard]] std::vector<JointMotion> joint_motions(const Character& character, const Clip& clip);

/// Where one channel of a joint differs. Translations are in metres in the world, and scales by their largest axis.
[[nodiscard]] std::vector<DifferingSpan> differing_spans(const JointMotion& before, const JointMotion& after,
                                                         Channel channel, const Tolerances& tolerances = {},
                                                         const Alignment& alignment = {});

/// The angle of after * inverse(before), in degrees: 0 for q and -q.
[[nodiscard]] float degrees_between(const Quat& before, const Quat& after);

}  // namespace gambol
