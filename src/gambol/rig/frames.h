#pragma once

#include <span>
#include <string>
#include <vector>

#include "gambol/rig/clip.h"

namespace gambol {

/// Local poses at an even rate: the form in which motion is measured and edited.
class Frames {
 public:
  Frames() = default;
  Frames(int joints, double fps, int count = 0)
      : joints_(joints), fps_(fps), transforms_(static_cast<std::size_t>(count) * joints) {}

  [[nodiscard]] int size() const { return joints_ == 0 ? 0 : static_cast<int>(transforms_.size() / joints_); }
  [[nodiscard]] bool empty() const { return transforms_.empty(); }
  [[nodiscard]] int joints() const { return joints_; }
  [[nodiscard]] double fps() const { return fps_; }
  [[nodiscard]] std::span<Transform> operator[](int frame) { return {transforms_.data() + offset(frame), offset(1)}; }
  [[nodiscard]] std::span<const Transform> operator[](int frame) const {
    return {transforms_.data() + offset(frame), offset(1)};
  }
  /// `pose` must not be one of these frames.
  void push_back(std::span<const Transform> pose);
  /// Frames from `first` up to, but without, `last`.
  [[nodiscard]] Frames slice(int first, int last) const;

 private:
  [[nodiscard]] std::size_t offset(int frame) const { return static_cast<std::size_t>(frame) * joints_; }

  int joints_ = 0;
  double fps_ = 30;
  std::vector<Transform> transforms_;
};

/// Poses at `from`, `from` + 1/fps, and so on up to `to`.
[[nodiscard]] Frames sample_frames(const Skeleton& skeleton, const Clip& clip, double fps, double from, double to);
/// The whole clip.
[[nodiscard]] Frames sample_frames(const Skeleton& skeleton, const Clip& clip, double fps);

/// Linear curves with a key on every frame from `start`. A channel that never leaves its rest value gets none,
/// except the first root's, so that a still clip keeps its length.
[[nodiscard]] Clip to_clip(const Skeleton& skeleton, const Frames& frames, std::string name, double start = 0);

/// Where one joint is in the world on every frame.
[[nodiscard]] std::vector<Vec3> joint_path(const Skeleton& skeleton, const Frames& frames, int joint);

}  // namespace gambol
