#pragma once

#include <vector>

#include "gambol/correct/detail/likeness.h"

namespace gambol::detail {

/// A patch's weight for any look: a radial basis function through the references, 0 at rest and 1 at its own.
///
/// A look is split into what the references span and what is new. The first part is interpolated by multiquadrics, each
/// as sharp as its reference is near to the next, so close references make a steep slope and never a wild swing.
/// The second fades the weight out: the surface then looks like nothing that was sculpted.
class WeightFunction {
 public:
  explicit WeightFunction(const Look& own);

  /// Fits again with one more reference. Returns false, and changes nothing, if it looks like one that is there.
  bool add(const Look& look, float weight);
  /// Allocates nothing.
  [[nodiscard]] float operator()(const Look& look);

  /// Whether `look` lies between the references, as a half-bent elbow does between a straight and a bent one.
  [[nodiscard]] bool is_between_references(const Look& look) const;
  /// The length of what the references do not span.
  [[nodiscard]] float novelty_of(Look look) const;

 private:
  void fit();

  std::vector<Look> looks_;  ///< Rest, its own, then the others.
  std::vector<double> weights_;
  std::vector<Look> axes_;                   ///< Orthonormal.
  std::vector<std::vector<double>> places_;  ///< Of each reference, along the axes.
  std::vector<double> bluntness_;            ///< Squared.
  std::vector<double> coefficients_;         ///< One for each reference, then a constant.
  std::vector<double> place_;                ///< Scratch.
};

/// Looks that differ by less than this share of their distance from rest are the same.
inline constexpr float kSameLook = 0.004f;

}  // namespace gambol::detail
