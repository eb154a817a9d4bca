#pragma once

#include <span>

#include "gambol/core/math.h"

namespace gambol::detail {

/// A pinhole camera whose x axis is level. In its own space x runs right, y down and z away.
struct Camera {
  Vec3 eye = Vec3::Zero();
  Mat3 axes = Mat3::Identity();  ///< Rows: right, down, ahead.
  float focal = 1;               ///< Pixels.
  float distance = 1;            ///< To what it was aimed at.
  int width = 1;
  int height = 1;

  [[nodiscard]] Vec3 to_own(const Vec3& world) const { return axes * (world - eye); }
  [[nodiscard]] Vec2 to_pixel(const Vec3& own) const {
    return {width / 2.0f + focal * own.x() / own.z(), height / 2.0f + focal * own.y() / own.z()};
  }
  /// The ray through a point of the picture, in the camera's space, with z = 1.
  [[nodiscard]] Vec3 ray(float x, float y) const {
    return {(x - width / 2.0f) / focal, (y - height / 2.0f) / focal, 1};
  }
  [[nodiscard]] Vec3 target() const { return eye + distance * axes.row(2).transpose(); }
};

/// Where a camera stands as seen from its subject, and its lens.
struct Angle {
  float heading = 0;
  float elevation = 0;
  float field_of_view = radians(25);  ///< Across the picture's geometric mean side.

  [[nodiscard]] Mat3 axes() const;
};

/// The nearest camera at `angle` that shows all `points`, with `margin` pixels to spare on every side.
[[nodiscard]] Camera frame_points(std::span<const Vec3> points, const Angle& angle, int width, int height,
                                  float margin);

}  // namespace gambol::detail
