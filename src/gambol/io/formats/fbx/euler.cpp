#include "gambol/io/formats/fbx/euler.h"

namespace gambol::detail::fbx {
namespace {

constexpr double kDegree = std::numbers::pi / 180;

}  // namespace

EulerOrder euler_order(std::int64_t code) {
  constexpr std::array<EulerOrder, 6> kOrders = {{{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
  return code >= 0 && code < 6 ? kOrders[code] : kXyz;
}

Quatd from_euler(const Triple& degrees, const EulerOrder& order) {
  Quatd result = Quatd::Identity();
  for (const int axis : order) {
    if (degrees[axis] == 0) continue;
    const double half = degrees[axis] * kDegree / 2;
    Quatd turn(std::cos(half), 0, 0, 0);
    turn.coeffs()[axis] = std::sin(half);
    result = turn * result;
  }
  return result;
}

// The quaternion's parts pair up into half the sum and half the difference of the outer angles. At gimbal lock one
// of the two has no meaning, and keeps its value from `near`.
Triple to_euler(const Quatd& rotation, const Triple& near, const EulerOrder& order) {
  const auto [first, middle, last] = order;
  const double handed = (first + 1) % 3 == middle ? 1 : -1;
  const double w = rotation.w(), x = rotation.vec()[first], y = rotation.vec()[middle];
  const double z = handed * rotation.vec()[last];
  const double sum_size = std::hypot(w - y, x + z), difference_size = std::hypot(w + y, x - z);
  const double tilt = 2 * std::atan2(difference_size, sum_size) / kDegree - 90;

  Triple best{};
  double least = HUGE_VAL;
  for (const bool over_the_pole : {false, true}) {
    const double flip = over_the_pole ? 180 : 0;
    double sum = std::atan2(x + z, w - y) / kDegree, difference = std::atan2(x - z, w + y) / kDegree;
    if (std::min(sum_size, difference_size) < 1e-6) {
      const double near_sum = (near[first] + handed * near[last]) / 2 - flip;
      const double near_difference = (near[first] - handed * near[last]) / 2;
      sum = near_sum + (sum_size < 1e-6 ? 0 : std::remainder(sum - near_sum, 180));
      difference = near_difference + (sum_size < 1e-6 ? std::remainder(difference - near_difference, 180) : 0);
    }
    Triple angles;
    angles[first] = sum + difference + flip;
    angles[middle] = over_the_pole ? 180 - tilt : tilt;
    angles[last] = handed * (sum - difference + flip);
    double distance = 0;
    for (const int axis : order) {
      angles[axis] += 360 * std::round((near[axis] - angles[axis]) / 360);
      distance += square(angles[axis] - near[axis]);
    }
    if (distance < least) {
      least = distance;
      best = angles;
    }
  }
  return best;
}

}  // namespace gambol::detail::fbx
