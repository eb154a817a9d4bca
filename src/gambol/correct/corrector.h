#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "gambol/correct/correction_set.h"

namespace gambol {

/// Two sculpts of the same place, on shapes that look the same there, that disagree. The newer one is used.
struct Contradiction {
  std::string older;
  std::string newer;
  float difference = 0;  ///< The longest distance between them.
};

/// The contradiction and its remedy, in a sentence.
[[nodiscard]] std::string describe(const Contradiction& contradiction);

struct FrameOptions {
  double time = 0;  ///< Seconds, for corrections that are limited to a span.
  float size = 1;   ///< How many times larger than the set's rest shape the mesh is.
};

/// A set, prepared to correct frames. It keeps no reference to the set. It holds scratch space, so each thread needs
/// a copy of its own.
class Corrector {
 public:
  explicit Corrector(const CorrectionSet& set);
  Corrector(const Corrector& other);
  Corrector(Corrector&& other) noexcept;
  Corrector& operator=(Corrector other) noexcept;
  ~Corrector();

  /// Corrects one frame in place: the mesh's vertices in the set's order, anywhere and turned any way.
  /// It allocates nothing, and touches only the corrections' regions.
  void apply(std::span<Vec3> positions, const FrameOptions& options = {});

  /// Of each of the set's corrections on the last frame, with its scale and span: the mean over its patches.
  [[nodiscard]] std::span<const float> weights() const;
  /// Every vertex that `apply` may move, rising.
  [[nodiscard]] std::span<const std::uint32_t> movable_vertices() const;
  [[nodiscard]] std::span<const Contradiction> contradictions() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gambol
