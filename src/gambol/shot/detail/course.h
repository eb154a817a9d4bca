#pragma once

#include "gambol/shot/detail/route.h"

namespace gambol::detail {

/// What bending will cost, known while searching.
///
/// Unbent motion drifts off the guide by a distance d and an angle psi. The deformer then adds the least bend that
/// brings d to 0 at every place, and that least bend is what a Kalman smoother finds if the bend is taken for noise.
/// So the smoother's covariances, which depend only on the distance along the guide, are tabulated here. From them
/// follow where the bent path will lie, and what a drift will cost by the next place.
class Course {
 public:
  /// The guide and the smoother at one distance.
  struct Sample {
    float heading, curvature;
    float swept;                            ///< The integral of the heading.
    float d_d, d_psi, psi_d, psi_psi;       ///< From the drift to what is left of it once the path is bent.
    float cost_dd, cost_dpsi, cost_psipsi;  ///< The quadratic form of the drift's cost.
    float psi_variance;
  };

  /// The way to one goal.
  struct Leg {
    bool open = true;  ///< It lies before the first place or after the last, so no drift matters.
    int first_sample = 0, last_sample = 0;
    float start = 0, samples_per_metre = 0, metres_per_sample = 0;
    float length = 0;                                            ///< Over which a miss along the guide is spread.
    float arrival_dd = 0, arrival_dpsi = 0, arrival_psipsi = 0;  ///< The forward covariance on arriving.
    float tolerance = 0;                                         ///< The variance of d that the goal allows.
  };

  explicit Course(const Route& route);

  [[nodiscard]] const Leg& leg(int goal) const { return legs_[goal]; }

  /// The sample at or before `along`, and the metres from it to there.
  [[nodiscard]] std::pair<const Sample*, float> locate(const Leg& leg, float along) const {
    const int index = std::clamp(static_cast<int>((along - leg.start) * leg.samples_per_metre), 0,
                                 leg.last_sample - leg.first_sample);
    return {&samples_[leg.first_sample + index], along - leg.start - static_cast<float>(index) * leg.metres_per_sample};
  }

  /// The guide's heading and its integral anywhere, on any leg.
  [[nodiscard]] std::pair<float, float> heading_and_swept(float along) const {
    const int index = std::clamp(static_cast<int>(along * kPerMetre), 0, static_cast<int>(whole_.size()) - 1);
    const auto [heading, swept] = whole_[index];
    return {heading, swept + heading * (along - static_cast<float>(index) / kPerMetre)};
  }

 private:
  static constexpr float kPerMetre = 20;

  std::vector<Leg> legs_;  ///< By goal, and one more for after them all.
  std::vector<Sample> samples_;
  std::vector<std::pair<float, float>> whole_;
};

}  // namespace gambol::detail
