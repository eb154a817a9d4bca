#include "gambol/play/packed_clip.h"

#include <fmt/core.h>

#include <bit>

#include "gambol/core/detail/fnv.h"
#include "gambol/play/detail/packing.h"
#include "gambol/rig/detail/pose_size.h"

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

std::size_t rotation_place(int joint, int row) {
  using kernels::kLanes;
  return (joint / kLanes * 4 + row) * kLanes + joint % kLanes;
}

std::uint64_t hash_layout(const kernels::ClipStore& store) {
  std::uint64_t hash = detail::kFnvStart;
  const auto add = [&](std::uint32_t word) {
    for (int shift = 0; shift < 32; shift += 8) hash = detail::fnv(hash, word >> shift & 0xff);
  };
  for (std::size_t slot = 0; slot < store.slots.size(); ++slot) {
    add(store.slots[slot].offset);
    add(slot < store.data.moving_values ? ~0u : std::bit_cast<std::uint32_t>(store.first_values[slot]));
  }
  return hash;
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
    for (int row = 0; row < 4; ++row)
      rows[rotation_place(joint, row)] = skeleton_.skeleton()[joint].rest.rotation.coeffs()[row];
  std::copy_n(hierarchy.rest, kernels::kValueRows * padded, rows + 4 * padded);
}

Transform PackedPose::operator[](int joint) const {
  const std::size_t padded = skeleton_.store_->hierarchy.padded;
  const float* rows = kernels::floats_of(rows_);
  const auto turn = [&](int row) { return rows[rotation_place(joint, row)]; };
  const auto value = [&](std::size_t row) { return rows[(4 + row) * padded + joint]; };
  return {{value(0), value(1), value(2)}, {turn(3), turn(0), turn(1), turn(2)}, {value(3), value(4), value(5)}};
}

void PackedPose::unpack(std::span<Transform> pose) const {
  detail::require_pose_size(skeleton_.skeleton(), pose.size());
  for (int joint = 0; joint < skeleton_.size(); ++joint) pose[joint] = (*this)[joint];
}

PackedClip::PackedClip(const PackedSkeleton& skeleton, const Clip& clip, const PackOptions& options) {
  if (!(options.tolerance > 0))
    throw Error(fmt::format("clip \"{}\" cannot be packed to within {:g} m", clip.name, options.tolerance),
                "give a positive tolerance");
  double fps = options.fps.value_or(clip.fps);
  pack(skeleton, clip, fps, options);
  // The error is found at a few places in each frame, so some room is left for the places between.
  const float enough = 0.85f * options.tolerance;
  // Each joint is allowed a part of the tolerance, and along a long chain the parts can add up to more than all.
  PackOptions strict = options;
  strict.tolerance /= 8;
  if (error_ > 0.65f * options.tolerance) pack(skeleton, clip, fps, strict);
  for (int doubling = 0; doubling < kMostDoublings && !options.fps && error_ > enough; ++doubling) {
    PackedClip finer = *this;
    finer.pack(skeleton, clip, fps *= 2, strict);
    // Stepped keys, and the rounding of rotations on a giant, are no better for more frames.
    if (finer.error_ > 0.75f * error_) break;
    *this = finer;
  }
}

void PackedClip::pack(const PackedSkeleton& skeleton, const Clip& clip, double fps, const PackOptions& options) {
  const double start = clip.start(), duration = clip.duration();
  const double intervals = std::max(std::round(duration * fps), 1.0);
  if (!(fps > 0) || !(intervals * skeleton.size() <= kMostTransforms))
    throw Error(
        fmt::format("clip \"{}\" cannot be packed for {:g} s at {:g} frames a second", clip.name, duration, fps),
        "use a shorter clip, or a lower but positive rate");
  const double step = duration / intervals;
  Frames frames(skeleton.size(), fps, static_cast<int>(intervals) + 1);
  for (int frame = 0; frame < frames.size(); ++frame)
    sample_pose(skeleton.skeleton(), clip, start + frame * step, frames[frame]);
  store_ = kernels::pack_frames(skeleton.store_, std::move(frames), duration, options);
  data_ = &store_->data;
  layout_ = hash_layout(*store_);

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

[[gnu::noinline]] void PackedClip::prepare(PackedPose& pose) const {
  const kernels::Hierarchy& hierarchy = pose.skeleton_.store_->hierarchy;
  if (data_->hierarchy != &hierarchy)
    throw Error("a packed pose and clip belong to different skeletons", "make both from the same PackedSkeleton");
  float* values = kernels::floats_of(pose.rows_) + 4 * hierarchy.padded;
  std::copy_n(hierarchy.rest, kernels::kValueRows * hierarchy.padded, values);
  for (std::size_t slot = data_->moving_values; slot < data_->values; ++slot)
    values[data_->slots[slot].offset] = data_->first_values[slot];
  pose.layout_ = layout_;
}

void PackedClip::sample(double time, PackedPose& pose) const {
  if (pose.layout_ != layout_ || data_->hierarchy != &pose.skeleton_.store_->hierarchy) [[unlikely]]
    prepare(pose);
  data_->sample(*data_, data_->within(time), kernels::floats_of(pose.rows_));
}

double PackedClip::duration() const { return data_->duration; }
double PackedClip::fps() const { return data_->rate; }

std::size_t PackedClip::bytes() const {
  const auto size = [](const auto& list) { return list.capacity() * sizeof(list[0]); };
  return sizeof(*store_) + size(store_->frames) + size(store_->ranks) + size(store_->still) + size(store_->slots) +
         size(store_->first_values);
}

}  // namespace gambol
