#pragma once

#include <Eigen/SparseCore>

#include "gambol/puppet/weights.h"

namespace gambol::puppet {

/// For each column b of `loads`, the w between 0 and 1 that minimises w'Qw / 2 - b'w. Q is positive definite.
[[nodiscard]] WeightTable solve_bounded(const Eigen::SparseMatrix<double>& q, const WeightTable& loads,
                                        const Monitor& monitor);

}  // namespace gambol::puppet
