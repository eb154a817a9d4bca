#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "gambol/play/detail/kernels.h"
#include "gambol/play/packed_clip.h"
#include "gambol/rig/frames.h"

namespace gambol::kernels {

inline std::vector<Line> zeroed_lines(std::size_t floats) { return std::vector<Line>(floats / kLanes + 1); }
inline float* floats_of(std::vector<Line>& lines) { return reinterpret_cast<float*>(lines.data()); }
inline const float* floats_of(const std::vector<Line>& lines) { return reinterpret_cast<const float*>(lines.data()); }

/// Owns what a Hierarchy points to.
struct SkeletonStore {
  Hierarchy hierarchy;
  const Table* table = nullptr;
  Skeleton skeleton;
  std::vector<std::int32_t> parents;
  std::vector<std::uint8_t> traits;
  std::vector<Line> rest;
};

/// Owns what a ClipData points to.
struct ClipStore {
  ClipData data;
  std::shared_ptr<const SkeletonStore> skeleton;
  std::vector<std::int32_t> frames;
  std::vector<std::int32_t> ranks;
  std::vector<std::int32_t> still;
  std::vector<ValueSlot> slots;
  std::vector<float> first_values;
};

std::shared_ptr<const SkeletonStore> pack_skeleton(const Skeleton& skeleton, const Table& table);

/// Packs at least two frames that span `duration`.
std::shared_ptr<const ClipStore> pack_frames(std::shared_ptr<const SkeletonStore> skeleton, Frames frames,
                                             double duration, const PackOptions& options);

}  // namespace gambol::kernels
