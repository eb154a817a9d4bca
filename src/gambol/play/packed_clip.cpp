#include "gambol/play/packed_clip.h"

#include <fmt/core.h>

#include "gambol/play/detail/packing.h"

namespace gambol {
namespace {

using RowMajor34 = Eigen::Matrix<float, 3, 4, Eigen::RowMajor>;

constexpr double kMostTransforms = 5e7;
constexpr int kMostDoublings = 3;

float farthest_joint(const Skeleton& skeleton, const Pose& a, const Pose& b) {
  const std::vector<Affine> first = world_matrices(skeleton, a), second = world_matrices(skeleton, b);
  float farthest = 0;
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    farthest = std::max(farthest, (first[joint].translation() - second[joint].translation()).norm());
    if (const auto& tip = skeleton[joint].tip)
      farthest = std::max(farthest, (first[joint] * *tip - second[joint] * *tip).norm());
  }
  return farthest;
}

}  // namespace

Affine to_affine(const Matrix34& matrix) {
  Affine result = Affine::Identity();
  result.affine() = Eigen::Map<const RowMajor34>(matrix.values.data());
  return result;
}

Matrix34 to_matrix34(const Affine& matrix) {
  Matrix34 result;
  Eigen::Map<RowMajor34>(result.values.data()) = matrix.affine();
  return result;
}

PackedSkeleton::PackedSkeleton(const Skeleton& skeleton, std::string_view instruction_set)
    : store_(kernels::pack_skeleton(skeleton, kernels::table(instruction_set))) {
  if (skeleton.size() == 0) throw Error("a skeleton with no joints cannot be packed", "give it at least one");
}

const Skeleton& PackedSkeleton::skeleton() const { return store_->skeleton; }

PackedPose::PackedPose(PackedSkeleton skeleton) : skeleton_(std::move(skeleton)) {
  const kernels::Hierarchy& hierarchy = skeleton_.store_->hierarchy;
  const std::size_t padded = hierarchy.padded;
  rows_ = kernels::zeroed_lines((4 + kernels::kValueRows) * padded);
  float* rows = kernels::floats_of(rows_);
  for (int joint = 0; joint < skeleton_.size(); ++joint)
    for (int row = 0; row < 4; ++row) rows[row * padded + joint] = skeleton_.skeleton()[joint].rest.rotation.coeffs()[row];
  std::copy_n(hierarchy.rest, kernels::kValueRows * padded, rows + 4 * padded);
}

Transform PackedPose::operator[](int joint) const {
  const std::size_t padded = skeleton_.store_->hierarchy.padded;
  const auto row = [&](std::size_t index) { return kernels::floats_of(rows_)[index * padded + joint]; };
  return {{row(4), row(5), row(6)}, {row(3), row(0), row(1), row(2)}, {row(7), row(8), row(9)}};
}

void PackedPose::unpack(std::span<Transform> pose) const {
  if (std::ssize(pose) != skeleton_.size())
    throw Error(fmt::format("a pose of {} joints does not fit a skeleton of {}", pose.size(), skeleton_.size()),
                "give it one transform per joint");
  for (int joint = 0; joint < skeleton_.size(); ++joint) pose[joint] = (*this)[joint];
}

PackedClip::PackedClip(const PackedSkeleton& skeleton, const Clip& clip, const PackOptions& options) {
  if (!(options.tolerance > 0))
    throw Error(fmt::format("clip \"{}\" cannot be packed to within {:g} m", clip.name, options.tolerance),
                "give a positive tolerance");
  double fps = options.fps.value_or(clip.fps);
  pack(skeleton, clip, fps, options);
  for (int doubling = 0; doubling < kMostDoublings && !options.fps && error_ > options.tolerance; ++doubling) {
    PackedClip finer = *this;
    finer.pack(skeleton, clip, fps *= 2, options);
    // Stepped keys, and the rounding of rotations on a giant, are no better for more frames.
    if (finer.error_ > 0.75f * error_) break;
    *this = finer;
  }
}

void PackedClip::pack(const PackedSkeleton& skeleton, const Clip& clip, double fps, const PackOptions& options) {
  const double start = clip.start(), duration = clip.duration();
  const double intervals = std::max(std::round(duration * fps), 1.0);
  if (!(fps > 0) || !(intervals * skeleton.size() <= kMostTransforms))
    throw Error(fmt::format("clip \"{}\" cannot be packed for {:g} s at {:g} frames a second", clip.name, duration, fps),
                "use a shorter clip, or a lower but positive rate");
  const double step = duration / intervals;
  Frames frames(skeleton.size(), fps, static_cast<int>(intervals) + 1);
  for (int frame = 0; frame < frames.size(); ++frame)
    sample_pose(skeleton.skeleton(), clip, start + frame * step, frames[frame]);
  store_ = kernels::pack_frames(skeleton.store_, std::move(frames), duration, options);
  data_ = &store_->data;

  // Quarters of a frame are where interpolation strays most. A clip with more keys than this is checked at its rate.
  const int checks = static_cast<int>(std::min(std::max(4 * intervals, 2 * duration * clip.fps), 64 * intervals));
  PackedPose packed(skeleton);
  Pose found(skeleton.size()), wanted(skeleton.size());
  error_ = 0;
  for (int check = 0; check <= checks; ++check) {
    const double time = std::min(duration * check / checks, duration);
    sample(time, packed);
    packed.unpack(found);
    sample_pose(skeleton.skeleton(), clip, start + time, wanted);
    error_ = std::max(error_, farthest_joint(skeleton.skeleton(), found, wanted));
  }
}

void PackedClip::sample(double time, PackedPose& pose) const {
  const kernels::SkeletonStore& skeleton = *pose.skeleton_.store_;
  if (data_->hierarchy != &skeleton.hierarchy) [[unlikely]]
    throw Error("a packed pose and clip belong to different skeletons", "make both from the same PackedSkeleton");
  const bool with_scale = data_->scales || pose.scale_changed_;
  pose.scale_changed_ = data_->scales;
  skeleton.table->sample(*data_, time, kernels::floats_of(pose.rows_), with_scale);
}

double PackedClip::duration() const { return data_->duration; }
double PackedClip::fps() const { return data_->rate; }

std::size_t PackedClip::bytes() const {
  const auto size = [](const auto& list) { return list.capacity() * sizeof(list[0]); };
  return sizeof(*store_) + size(store_->frames) + size(store_->ranks) + size(store_->still) + size(store_->slots) +
         size(store_->still_values);
}

}  // namespace gambol
