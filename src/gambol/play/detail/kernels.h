#pragma once

// What the SIMD kernels read and write. It holds no Eigen, since the kernels are compiled once per instruction set.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "gambol/play/clip_sample.h"
#include "gambol/rig/key_times.h"

namespace gambol::kernels {

/// Lanes in the widest vector. Rows are padded to this, so one layout serves every instruction set.
inline constexpr std::size_t kLanes = 16;
/// A pose holds four rows of rotation for each kLanes joints, and then these whole rows of translation and scale.
inline constexpr std::size_t kValueRows = 6;
inline constexpr std::size_t kMostSamples = 16;
inline constexpr int kMostSlerpTerms = 16;
/// How far short of 1 the squared length of a rotation between two keys may fall.
inline constexpr double kMostSag = 0.012;
/// What a quaternion component of 1 becomes in the upper half of a word.
inline constexpr float kWordUnit = 32767.0f * 65536.0f;

enum JointTrait : std::uint8_t {
  kBranches = 1,  ///< It has a child that does not follow it at once.
  kScaled = 2,    ///< Its rest scale is not 1.
};

struct Hierarchy {
  std::size_t joints = 0;
  std::size_t padded = 0;
  const std::int32_t* parents = nullptr;
  const std::uint8_t* traits = nullptr;
  const float* rest = nullptr;  ///< kValueRows rows.
};

/// A translation or scale component that leaves its rest value.
struct ValueSlot {
  std::uint32_t joint;
  std::uint32_t offset;  ///< In Hierarchy::rest.
};

/// A frame is `stored` words of (x, y), as many of (z, w), a float per moving value, and the number of terms of the
/// slerp series that the way to the next frame needs.
struct ClipData {
  const Hierarchy* hierarchy = nullptr;
  const std::int32_t* frames = nullptr;
  std::size_t stride = 0;
  std::size_t stored = 0;
  std::int64_t last_interval = 0;
  double duration = 0;
  double rate = 0;
  Extrapolation beyond = Extrapolation::Constant;
  const std::int32_t* ranks = nullptr;  ///< Per padded joint and one more, how many before it are stored. Null if all.
  const std::int32_t* still = nullptr;  ///< Two padded rows of words, for the joints that are not stored.
  std::size_t moving_values = 0;
  std::size_t values = 0;  ///< The moving ones, then those with one value throughout.
  const ValueSlot* slots = nullptr;
  const float* first_values = nullptr;  ///< By slot.
  /// Fills the rotations of a pose, and those of its values that move. `time` must lie within the clip.
  void (*sample)(const ClipData& clip, double time, float* pose) = nullptr;

  [[nodiscard]] double within(double time) const {
    return time >= 0 && time <= duration ? time : fold_time(time, 0, duration, beyond, beyond);
  }
};

struct CrowdJob {
  const Hierarchy* hierarchy;
  std::size_t agents;
  const ClipSample* samples;
  std::size_t samples_per_agent;
  const Matrix34* placements;  ///< May be null.
  Matrix34* matrices;
  float* rotations;        ///< 4 * padded * kLanes.
  float* values;           ///< kValueRows * padded * kLanes, zero before and after.
  float* worlds;           ///< 12 * (joints + 1) * kLanes.
  float* spare;            ///< 12 * joints, for the matrices of lanes that have no agent.
  std::uint32_t* touched;  ///< Per joint, whether it has entries in `values`. Zero before and after.
};

/// Up to kLanes vertices that share most of their joints. A short batch repeats its last vertex.
struct alignas(64) VertexBatch {
  float rows[6][kLanes];  ///< Position, then normal.
  std::uint32_t vertices[kLanes];
};

/// Where a batch's entries end in the lists of influences and of morph offsets.
struct BatchEnds {
  std::uint32_t influences;
  std::uint32_t morphs;
};

/// A rigid motion as a dual quaternion, and the scale and shear before it, row by row.
struct DualJoint {
  float real[4];
  float dual[4];
  float stretch[9];
};

struct SkinJob {
  std::size_t batch_count;
  const VertexBatch* batches;
  const BatchEnds* ends;
  const std::uint32_t* slots;  ///< Per influence.
  const float* weights;        ///< kLanes per influence.
  const std::uint32_t* morph_targets;
  const float* morph_offsets;  ///< 6 * kLanes per entry.
  const float* morph_weights;
  const Matrix34* palette;
  const DualJoint* duals;    ///< Null for linear skinning.
  const float* dual_shares;  ///< kLanes per batch, or null where all vertices are wholly dual.
  float* output;             ///< 6 per vertex.
};

/// The kernels of one instruction set.
struct Table {
  decltype(ClipData::sample) sample_dense;
  decltype(ClipData::sample) sample_sparse;
  void (*crowd)(const CrowdJob& job);
  /// palette[slot] = world[joints[slot]] * binds[slot].
  void (*palette)(const Matrix34* world, const int* joints, const Matrix34* binds, std::size_t count,
                  Matrix34* palette);
  void (*skin)(const SkinJob& job);
};

/// The kernels for a name from instruction_sets(), or the best for an empty one.
const Table& table(std::string_view instruction_set);

}  // namespace gambol::kernels
