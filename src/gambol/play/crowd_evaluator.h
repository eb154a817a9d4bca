#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gambol/play/packed_clip.h"

namespace gambol {

/// What a run of agents is doing on one frame.
struct CrowdFrame {
  std::span<const ClipSample> samples;   ///< Agent by agent. Each agent needs one with a positive weight.
  int samples_per_agent = 1;             ///< Up to 16.
  std::span<const Matrix34> placements;  ///< Where each agent's roots hang; empty for model space.

  [[nodiscard]] std::size_t agents() const { return samples_per_agent > 0 ? samples.size() / samples_per_agent : 0; }
  /// `count` agents from `first`: one thread's share.
  [[nodiscard]] CrowdFrame slice(std::size_t first, std::size_t count) const;
};

/// Samples, blends and poses many agents of one skeleton at once. It holds scratch memory, so keep one per thread.
class CrowdEvaluator {
 public:
  explicit CrowdEvaluator(PackedSkeleton skeleton);

  /// Writes a matrix per joint, agent by agent. An agent's result does not depend on its neighbours.
  /// Allocates nothing.
  void evaluate(const CrowdFrame& frame, std::span<Matrix34> matrices);

 private:
  PackedSkeleton skeleton_;
  std::vector<kernels::Line> rotations_, values_, worlds_, spare_;
  std::vector<std::uint32_t> touched_;
};

}  // namespace gambol
