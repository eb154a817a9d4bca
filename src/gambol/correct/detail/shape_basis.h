#pragma once

#include <vector>

#include "gambol/core/math.h"
#include "gambol/core/monitor.h"

namespace gambol::detail {

/// One shape, and its weight from 0 to 1 on each frame.
struct WeightedShape {
  Eigen::VectorXf shape;
  std::vector<float> weights;
};

/// At most `most` shapes whose weighted sum comes within `tolerance` of every point of every frame, if that is
/// possible. A frame is x, y and z of each point.
[[nodiscard]] std::vector<WeightedShape> find_shape_basis(const std::vector<Eigen::VectorXf>& frames, float tolerance,
                                                          int most, const Monitor& monitor);

}  // namespace gambol::detail
