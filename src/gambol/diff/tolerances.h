#pragma once

namespace gambol {

/// Differences up to these are no change. The defaults hide what exporters round away and nothing that shows.
struct Tolerances {
  float millimetres = 0.1f;
  float degrees = 0.05f;
  float scale = 0.001f;     ///< As a share of the joint's scale at rest.
  float weight = 0.001f;    ///< Of morph targets and skins.
  double seconds = 0.0002;  ///< Keys this near each other are at the same time.

  [[nodiscard]] float metres() const { return millimetres / 1000; }
};

}  // namespace gambol
