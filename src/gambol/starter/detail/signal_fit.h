#pragma once

#include <array>
#include <initializer_list>
#include <vector>

namespace gambol::detail {

/// Finds the sampled signal that best meets weighted wishes, each on up to four consecutive samples.
class SignalFit {
 public:
  explicit SignalFit(int samples) : rows_(samples), sums_(samples) {}

  /// Asks that `stencil`, laid on the samples from `first`, sums to `value`.
  void wish(int first, std::initializer_list<double> stencil, double value, double weight);
  /// The wishes must fix every sample.
  [[nodiscard]] std::vector<double> solve() const;

 private:
  static constexpr int kBand = 4;
  std::vector<std::array<double, kBand>> rows_;  ///< Of the normal equations, from the diagonal rightwards.
  std::vector<double> sums_;
};

}  // namespace gambol::detail
