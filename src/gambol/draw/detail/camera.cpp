#include "gambol/draw/detail/camera.h"

namespace gambol::detail {

Mat3 Angle::axes() const {
  const Vec3 ahead = -from_ground(std::cos(elevation) * direction_of(heading), std::sin(elevation));
  const Vec3 right = from_ground(direction_of(heading + kPi / 2));
  Mat3 rows;
  rows << right.transpose(), ahead.cross(right).transpose(), ahead.transpose();
  return rows;
}

Camera frame_points(std::span<const Vec3> points, const Angle& angle, int width, int height, float margin) {
  const float focal = std::sqrt(static_cast<float>(width) * height) / 2 / std::tan(angle.field_of_view / 2);
  Camera camera{.axes = angle.axes(), .focal = focal, .width = width, .height = height};
  const Vec2 half(width / 2.0f, height / 2.0f);
  const Vec2 slope = (half.array() - margin).max(half.array() / 2) / focal;

  // Each side of the view is a plane of known slope. Push all four against the points, and see where pairs meet.
  Eigen::AlignedBox3f box;
  Vec2 high = Vec2::Constant(-INFINITY), low = Vec2::Constant(INFINITY);
  for (const Vec3& point : points) {
    const Vec3 own = camera.axes * point;
    box.extend(own);
    high = high.cwiseMax(own.head<2>() - slope * own.z());
    low = low.cwiseMin(own.head<2>() + slope * own.z());
  }
  const float fitted = ((low - high).cwiseQuotient(2 * slope)).minCoeff();
  const float back = std::min(fitted, box.min().z() - std::max(0.1f * box.diagonal().norm(), 1e-4f));
  const Vec2 middle = (high + low) / 2;
  camera.eye = camera.axes.transpose() * Vec3(middle.x(), middle.y(), back);
  camera.distance = box.center().z() - back;
  return camera;
}

}  // namespace gambol::detail
