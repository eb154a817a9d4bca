#pragma once

// The poses of a schedule of clips, at any moment. The solver and the player both get theirs here.

#include <array>
#include <span>
#include <vector>

#include "gambol/rig/figure.h"

namespace gambol::detail {

inline constexpr int kLongestFade = 10;

/// The share of a difference, new less old, to add to the frame `apart` from the last one before a cut.
inline float fade_share(int apart, int fade) {
  return smoothstep(0.5f + static_cast<float>(apart) / static_cast<float>(2 * fade)) - (apart > 0 ? 1.0f : 0.0f);
}

/// Modified Rodrigues parameters: about a quarter of axis times angle, and there and back with no trigonometry.
inline Vec3 to_rodrigues(const Quat& rotation) { return rotation.vec() / (1 + rotation.w()); }
inline Quat from_rodrigues(const Vec3& p) {
  const float part = 2 / (1 + p.squaredNorm());
  return {part - 1, part * p.x(), part * p.y(), part * p.z()};
}
inline Quat shorter_way(const Quat& rotation) { return rotation.w() < 0 ? Quat(-rotation.coeffs()) : rotation; }

/// Catmull-Rom weights, with the ends carried on in a straight line.
struct Taps {
  Taps(float place, int count);

  template <class T>
  [[nodiscard]] T of(auto value_on) const {
    T sum = value_on(frames[0]) * weights[0];
    for (int tap = 1; tap < 4; ++tap) sum += value_on(frames[tap]) * weights[tap];
    return sum;
  }

  std::array<int, 4> frames{};
  std::array<float, 4> weights{};
};

/// At each cut the difference in pose and in velocity fades out to both sides, so neither clip needs more than two
/// frames beyond the cut. Only the hips move: other bones keep their lengths to the bit.
class Splicer {
 public:
  /// The figure, and all frames that are added, must outlive it.
  explicit Splicer(const Figure& figure) : figure_(&figure), hips_(figure.body.hips) {}
  /// Frames with no cuts, whose hips are joint 0.
  explicit Splicer(const Frames& poses) {
    add(poses, 0, poses.size(), 0, [](int) { return false; });
  }

  /// Plays `count` frames from `row` next. `usable(n)` tells whether the frame n after the first is of the same take.
  void add(const Frames& poses, int row, int count, int fade, auto usable) {
    const int like = usable(-1) ? -1 : 0;
    stretches_.push_back({&poses, row, count, size(), static_cast<std::int8_t>(fade), static_cast<std::int8_t>(like),
                          static_cast<std::int8_t>(like < 0 && usable(-2) ? -2 : like),
                          static_cast<std::int8_t>(usable(count - 2) ? -1 : 0),
                          static_cast<std::int8_t>(usable(count) ? 1 : 0)});
  }

  [[nodiscard]] int size() const { return stretches_.empty() ? 0 : stretches_.back().at + stretches_.back().count; }
  /// Which of the added stretches a frame is in, and where in the schedule one starts.
  [[nodiscard]] int stretch_of(int frame) const;
  [[nodiscard]] int start_of(int stretch) const { return stretches_[stretch].at; }

  /// The pose `place` frames into the schedule. It allocates nothing. If `joints` are given, only they are written.
  void pose_at(float place, std::span<Transform> pose, std::span<const int> joints = {}) const;

 private:
  struct Stretch {
    const Frames* poses;
    int row, count;
    int at;  ///< Its first frame in the schedule.
    std::int8_t fade;
    std::int8_t like;  ///< From its first frame to the one that stands for the last before the cut.
    std::int8_t before_like;
    std::int8_t before_last, after_last;  ///< From its last frame to its neighbours.
  };
  template <int kTaps>
  class Cut;

  template <int kTaps>
  void mix(const std::array<int, kTaps>& frames, const std::array<float, kTaps>& weights, std::span<Transform> pose,
           std::span<const int> joints) const;

  const Figure* figure_ = nullptr;
  int hips_ = 0;
  std::vector<Stretch> stretches_;
};

}  // namespace gambol::detail
