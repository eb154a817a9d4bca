#include "gambol/correct/detail/geometry.h"

#include <Eigen/SVD>

namespace gambol::detail {

Eigen::AlignedBox3f bounds_of(std::span<const Vec3> points) {
  Eigen::AlignedBox3f box;
  for (const Vec3& point : points) box.extend(point);
  return box;
}

float extent_of(std::span<const Vec3> points) { return points.empty() ? 0 : bounds_of(points).diagonal().norm(); }

float rounding_of(std::span<const Vec3> points) {
  float farthest = 0;
  for (const Vec3& point : points) farthest = std::max(farthest, point.cwiseAbs().maxCoeff());
  return 1e-6f * extent_of(points) + 4e-7f * farthest;
}

Mat3 best_rotation(const Mat3& covariance) {
  if (!covariance.allFinite()) return Mat3::Identity();
  const Eigen::JacobiSVD<Mat3> svd(covariance, Eigen::ComputeFullU | Eigen::ComputeFullV);
  Mat3 left = svd.matrixU();
  if (left.determinant() * svd.matrixV().determinant() < 0) left.col(2) *= -1;
  return left * svd.matrixV().transpose();
}

Eigen::Matrix<float, 2, 3> widest_plane(const Mat3& scatter) {
  if (!scatter.allFinite()) return Eigen::Matrix<float, 2, 3>::Zero();
  return Eigen::JacobiSVD<Mat3>(scatter, Eigen::ComputeFullU).matrixU().leftCols<2>().transpose();
}

}  // namespace gambol::detail
