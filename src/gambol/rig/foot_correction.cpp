#include "gambol/rig/foot_correction.h"

namespace gambol {

Vec3 pitch_axis(const Figure& figure, std::span<const Transform> pose) {
  return from_ground(direction_of(facing(figure.skeleton, figure.body, pose) + kPi / 2));
}

void apply_foot_correction(const Figure& figure, const FootCorrection& correction, std::span<Transform> pose) {
  const Skeleton& skeleton = figure.skeleton;
  const Vec3 axis = pitch_axis(figure, pose), sink(0, -correction.drop, 0);
  move_hips(figure, pose, {sink});
  for (const int side : {kLeft, kRight}) {
    const Leg& leg = figure.body.legs[side];
    const FootCorrection::Foot& foot = correction.feet[side];

    const Transform ankle = world_transform(skeleton, pose, leg.end);
    const Quat toe = world_transform(skeleton, pose, leg.toe).rotation;

    // The knee follows the foot half way round, as the hip turns out.
    set_world_rotation(skeleton, pose, leg.upper,
                       heading_rotation(foot.turn / 2) * world_transform(skeleton, pose, leg.upper).rotation);
    reach(skeleton, pose, leg, ankle.translation - sink + foot.shift, axis.cross(Vec3::UnitY()));
    const Quat turn = heading_rotation(foot.turn), tilt = rotation_exp(from_ground(foot.tilt));
    set_world_rotation(skeleton, pose, leg.end, tilt * rotation_about(axis, foot.heel_lift) * turn * ankle.rotation);
    if (leg.toe >= 0) set_world_rotation(skeleton, pose, leg.toe, tilt * turn * toe);
  }
}

}  // namespace gambol
