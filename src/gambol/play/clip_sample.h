#pragma once

// Plain values that pass in and out of the SIMD code.

#include <array>
#include <string>
#include <vector>

namespace gambol {

class PackedClip;
namespace kernels {
struct ClipData;
}

/// The top three rows of an affine matrix, row by row, as shaders take it.
struct Matrix34 {
  std::array<float, 12> values{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
};

/// One clip's part in an agent's pose. It refers to the clip, which must outlive it.
class ClipSample {
 public:
  /// No clip: an unused place.
  ClipSample() = default;
  ClipSample(const PackedClip& clip, double seconds, float share = 1);

  double time = 0;   ///< Seconds from the clip's start.
  float weight = 0;  ///< Relative to the agent's other samples. At 0 or less the sample costs nothing.

  [[nodiscard]] const kernels::ClipData* data() const { return data_; }

 private:
  const kernels::ClipData* data_ = nullptr;
};

/// The instruction sets that both this build and this processor have, best first.
[[nodiscard]] std::vector<std::string> instruction_sets();

}  // namespace gambol
