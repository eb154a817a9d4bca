#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "gambol/play/clip_sample.h"
#include "gambol/rig/clip.h"

namespace gambol {

[[nodiscard]] Affine to_affine(const Matrix34& matrix);
[[nodiscard]] Matrix34 to_matrix34(const Affine& matrix);

namespace kernels {
struct SkeletonStore;
struct ClipStore;
/// A cache line of floats, so that a vector of them is aligned for any instruction set.
struct alignas(64) Line {
  std::array<float, 16> floats{};
};
}  // namespace kernels

/// A skeleton made ready for SIMD. It never changes; copies share it, and any thread may read it.
class PackedSkeleton {
 public:
  /// `instruction_set` is one of instruction_sets(), for all that is built on this; by default the best.
  explicit PackedSkeleton(const Skeleton& skeleton, std::string_view instruction_set = {});

  [[nodiscard]] const Skeleton& skeleton() const;
  [[nodiscard]] int size() const { return skeleton().size(); }

 private:
  friend class PackedClip;
  friend class PackedPose;
  friend class CrowdEvaluator;

  std::shared_ptr<const kernels::SkeletonStore> store_;
};

/// Local transforms as a structure of arrays. It starts as the rest pose.
class PackedPose {
 public:
  explicit PackedPose(PackedSkeleton skeleton);

  [[nodiscard]] Transform operator[](int joint) const;
  void unpack(std::span<Transform> pose) const;

 private:
  friend class PackedClip;

  PackedSkeleton skeleton_;
  std::vector<kernels::Line> rows_;
  std::uint64_t layout_ = 0;  ///< Of the clip that was last sampled into it.
};

struct PackOptions {
  /// Keys per second. By default the clip's own rate, doubled up to three times while that serves `tolerance`.
  std::optional<double> fps;
  float tolerance = 2e-4f;                         ///< Metres by which a joint may stray from where the clip puts it.
  Extrapolation beyond = Extrapolation::Constant;  ///< What times outside the clip give.
};

/// A clip as even frames of 16-bit rotations, so that any time costs the same to reach. Morph weights are left out.
/// It never changes; copies share it, and any thread may read it.
class PackedClip {
 public:
  PackedClip(const PackedSkeleton& skeleton, const Clip& clip, const PackOptions& options = {});

  /// The pose `time` seconds from the clip's start. Allocates nothing.
  void sample(double time, PackedPose& pose) const;

  [[nodiscard]] double duration() const;
  [[nodiscard]] double fps() const;
  /// The memory that it holds.
  [[nodiscard]] std::size_t bytes() const;
  /// The farthest that any joint or bone tip was found from its place in the source clip, in metres.
  [[nodiscard]] float error() const { return error_; }

 private:
  friend class ClipSample;

  void prepare(PackedPose& pose) const;
  void pack(const PackedSkeleton& skeleton, const Clip& clip, double fps, const PackOptions& options);

  std::shared_ptr<const kernels::ClipStore> store_;
  const kernels::ClipData* data_ = nullptr;
  /// A hash of which translations and scales it changes. Clips that agree in it can leave the others as they are.
  std::uint64_t layout_ = 0;
  float error_ = 0;
};

inline ClipSample::ClipSample(const PackedClip& clip, double seconds, float share)
    : time(seconds), weight(share), data_(clip.data_) {}

}  // namespace gambol
