#include "gambol/core/math.h"

namespace gambol {

Transform Transform::inverse() const {
  const Quat back = rotation.conjugate();
  const Vec3 shrink = scale.cwiseInverse();
  return {-shrink.cwiseProduct(back * translation), back, shrink};
}

Affine Transform::matrix() const {
  Affine result = Affine::Identity();
  result.linear() = rotation.toRotationMatrix() * scale.asDiagonal();
  result.translation() = translation;
  return result;
}

Transform Transform::from_matrix(const Affine& matrix) {
  Mat3 axes = matrix.linear();
  Vec3 scale = axes.colwise().norm();
  if (axes.determinant() < 0) scale.x() = -scale.x();
  for (int axis = 0; axis < 3; ++axis)
    if (scale[axis] != 0) axes.col(axis) /= scale[axis];
  // An axis scaled to nothing has no direction of its own: it completes the other two.
  for (int axis = 0; axis < 3; ++axis) {
    if (scale[axis] != 0) continue;
    const Vec3 next = axes.col((axis + 1) % 3), last = axes.col((axis + 2) % 3);
    if (!next.isZero() && !last.isZero()) {
      axes.col(axis) = next.cross(last);
    } else {
      const Vec3 known = next + last;
      axes.col(axis) = known.isZero() ? Vec3(Vec3::Unit(axis)) : known.unitOrthogonal();
    }
  }
  return {matrix.translation(), Quat(axes).normalized(), scale};
}

Quat rotation_about(const Vec3& axis, float angle) { return Quat(Eigen::AngleAxisf(angle, axis)); }

Quat rotation_between(const Vec3& from, const Vec3& to) {
  const Vec3 normal = from.cross(to);
  const float sine = normal.norm(), cosine = from.dot(to);
  if (sine > 1e-7f * std::abs(cosine)) return rotation_about(normal / sine, std::atan2(sine, cosine));
  return cosine < 0 ? rotation_about(from.unitOrthogonal(), kPi) : Quat::Identity();
}

Vec3 rotation_log(const Quat& rotation) {
  const float sine = rotation.vec().norm();
  const float stretch = sine < 1e-6f ? 2.0f : 2 * std::atan2(sine, std::abs(rotation.w())) / sine;
  return rotation.vec() * std::copysign(stretch, rotation.w());
}

Quat rotation_exp(const Vec3& axis_times_angle) {
  const float angle = axis_times_angle.norm();
  const Vec3 part = axis_times_angle * (angle < 1e-6f ? 0.5f : std::sin(angle / 2) / angle);
  return {std::cos(angle / 2), part.x(), part.y(), part.z()};
}

Quat slerp(const Quat& from, const Quat& to, float fraction) { return from.slerp(fraction, to).normalized(); }

}  // namespace gambol
