#pragma once

// Metres, seconds, Y up, right-handed, characters facing +Z. Angles are radians unless a name says degrees.

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <numbers>

namespace gambol {

using Vec2 = Eigen::Vector2f;
using Vec3 = Eigen::Vector3f;
using Vec4 = Eigen::Vector4f;
using Mat3 = Eigen::Matrix3f;
using Quat = Eigen::Quaternionf;
using Affine = Eigen::Affine3f;

inline constexpr float kPi = std::numbers::pi_v<float>;

constexpr float radians(float angle_degrees) { return angle_degrees * (kPi / 180); }
constexpr float degrees(float angle_radians) { return angle_radians * (180 / kPi); }
template <class Number>
constexpr Number square(Number x) {
  return x * x;
}

/// The same direction, between -pi and pi.
inline float wrap_angle(float angle) { return std::remainder(angle, 2 * kPi); }

/// 0 up to x = 0, 1 from x = 1, and a cubic with level ends between.
inline float smoothstep(float x) {
  x = std::clamp(x, 0.0f, 1.0f);
  return x * x * (3 - 2 * x);
}

/// Scale, then rotation, then translation.
struct Transform {
  Vec3 translation = Vec3::Zero();
  Quat rotation = Quat::Identity();
  Vec3 scale = Vec3::Ones();

  [[nodiscard]] Vec3 operator*(const Vec3& point) const { return translation + rotation * scale.cwiseProduct(point); }
  /// Exact unless this scale is uneven and `child` is turned, which shears: use matrices there.
  [[nodiscard]] Transform operator*(const Transform& child) const {
    return {*this * child.translation, rotation * child.rotation, scale.cwiseProduct(child.scale)};
  }
  /// Exact for an even scale.
  [[nodiscard]] Transform inverse() const;
  [[nodiscard]] Affine matrix() const;
  /// The nearest transform to `matrix`: shear is dropped, and a reflection goes into the X scale.
  [[nodiscard]] static Transform from_matrix(const Affine& matrix);
};

/// A turn about a unit axis.
[[nodiscard]] Quat rotation_about(const Vec3& axis, float angle);
/// The shortest turn from one direction to another. Neither need be of unit length; a zero one gives no turn.
[[nodiscard]] Quat rotation_between(const Vec3& from, const Vec3& to);
/// Axis times angle of the shorter way round, so that q and -q agree.
[[nodiscard]] Vec3 rotation_log(const Quat& rotation);
[[nodiscard]] Quat rotation_exp(const Vec3& axis_times_angle);
/// Along the shorter arc, at an even rate.
[[nodiscard]] Quat slerp(const Quat& from, const Quat& to, float fraction);

// The ground plane. A Vec2 on it is (x, z). A heading is a turn about Y: 0 faces +Z, pi/2 faces +X, the body's left.

inline Vec2 on_ground(const Vec3& point) { return {point.x(), point.z()}; }
inline Vec3 from_ground(const Vec2& point, float height = 0) { return {point.x(), height, point.y()}; }
inline float heading_of(const Vec2& direction) { return std::atan2(direction.x(), direction.y()); }
inline Vec2 direction_of(float heading) { return {std::sin(heading), std::cos(heading)}; }
inline Quat heading_rotation(float heading) { return {std::cos(heading / 2), 0, std::sin(heading / 2), 0}; }
inline Vec2 turned(const Vec2& vector, float heading) {
  const float c = std::cos(heading), s = std::sin(heading);
  return {c * vector.x() + s * vector.y(), c * vector.y() - s * vector.x()};
}

}  // namespace gambol
