#include "gambol/edit/foot_lock.h"

#include "gambol/edit/detail/offset_curve.h"

namespace gambol {
namespace {

using detail::OffsetCurve;

constexpr float kFade = 0.3f;           // Seconds in which a foot's correction dies away.
constexpr float kHipsFade = 0.6f;       // The hips carry the whole body, so they change more slowly.
constexpr float kOnFloor = 0.09f;       // Metres: a foot planted higher is on something else.
constexpr float kClearance = 0.03f;     // Metres under a foot that moves at kSwingSpeed or more.
constexpr float kSwingSpeed = 0.5f;     // Metres per second.
constexpr float kMostHeelLift = 0.45f;  // Radians.
constexpr float kMostDrop = 0.25f;      // Metres.

/// The axis about which a foot pitches: the line of the hips, which is defined even when the toes point straight down.
Vec3 pitch_axis(const Figure& figure, std::span<const Transform> pose) {
  return from_ground(direction_of(facing(figure.skeleton, figure.body, pose) + kPi / 2));
}

/// The furthest that an ankle may be from its hip. A knee snaps as the leg straightens, so the leg may use only part
/// of the slack that it has in the captured pose.
float longest_reach(const Vec3& hip, const Vec3& knee, const Vec3& ankle) {
  const float now = (ankle - hip).norm();
  return now + 0.6f * ((knee - hip).norm() + (ankle - knee).norm() - now);
}

/// Plans one foot. `ankle_` and `toe_` follow the corrections as they are found.
class FootPlanner {
 public:
  FootPlanner(const Figure& figure, const Frames& frames, const FootPaths& feet, std::span<const Planted> contacts,
              const SoleHeights& soles, int side)
      : contacts_(contacts),
        soles_(soles),
        side_(side),
        count_(frames.size()),
        fps_(feet.fps),
        size_(figure.size),
        ankle_(feet.points[ankle_point(side)]),
        toe_(feet.points[toe_point(side)]),
        hip_(joint_path(figure.skeleton, frames, figure.body.legs[side].upper)),
        result_(count_) {
    const std::vector<Vec3> knee = joint_path(figure.skeleton, frames, figure.body.legs[side].middle);
    for (int frame = 0; frame < count_; ++frame) {
      reach_.push_back(longest_reach(hip_[frame], knee[frame], ankle_[frame]));
      axis_.push_back(pitch_axis(figure, frames[frame]));
    }
    hold_heading();
    hold_place();
    hold_height();
    lift_heel();
  }

  [[nodiscard]] const FootCorrection::Foot& correction(int frame) const { return result_[frame]; }

  /// How far the hips must sink for the leg to reach a foot that is on the floor, or about to be.
  [[nodiscard]] float drop_needed(int frame) const {
    if (!planted(frame) && !planted(std::max(frame - 1, 0)) && !planted(std::min(frame + 1, count_ - 1))) return 0;
    const Vec3 leg = hip_[frame] - ankle_[frame];
    const float highest = std::sqrt(std::max(square(reach_[frame]) - on_ground(leg).squaredNorm(), 0.0f));
    return std::min(leg.y() - highest, kMostDrop * size_);
  }

 private:
  [[nodiscard]] bool planted(int frame) const { return contacts_[frame].foot(side_); }
  [[nodiscard]] bool stays(int point, int frame) const {
    return frame > 0 && contacts_[frame].point(point) && contacts_[frame - 1].point(point);
  }
  [[nodiscard]] OffsetCurve curve() const { return {count_, kFade * fps_}; }

  void shift(int frame, const Vec3& by) {
    result_[frame].shift += by;
    ankle_[frame] += by;
    toe_[frame] += by;
  }

  /// A flat foot does not swivel. One on its toe or heel may.
  void hold_heading() {
    OffsetCurve turn = curve();
    for (int frame = 1; frame < count_; ++frame) {
      const Vec2 before = on_ground(toe_[frame - 1] - ankle_[frame - 1]), now = on_ground(toe_[frame] - ankle_[frame]);
      if (stays(ankle_point(side_), frame) && stays(toe_point(side_), frame) && now.norm() > 0.05f * size_)
        turn.pin_change(frame, wrap_angle(heading_of(before) - heading_of(now)));
    }
    const std::vector<float> turns = turn.solve();
    for (int frame = 0; frame < count_; ++frame) {
      // Past this the ankle would be wrung, and a swivel about the toe looks better.
      result_[frame].turn = std::clamp(turns[frame], -0.6f, 0.6f);
      toe_[frame] = ankle_[frame] + heading_rotation(result_[frame].turn) * (toe_[frame] - ankle_[frame]);
    }
  }

  void hold_place() {
    for (const int axis : {0, 2}) {
      OffsetCurve offset = curve();
      for (int frame = 1; frame < count_; ++frame) {
        if (!planted(frame) || !planted(frame - 1)) continue;
        const bool on_heel = stays(ankle_point(side_), frame) && !stays(toe_point(side_), frame);
        const std::vector<Vec3>& pivot = on_heel ? ankle_ : toe_;
        offset.pin_change(frame, pivot[frame - 1][axis] - pivot[frame][axis]);
      }
      const std::vector<float> offsets = offset.solve();
      for (int frame = 0; frame < count_; ++frame) shift(frame, Vec3::Unit(axis) * offsets[frame]);
    }
  }

  void hold_height() {
    OffsetCurve offset = curve();
    for (int frame = 0; frame < count_; ++frame) {
      const float gap = std::min(ankle_[frame].y() - soles_.ankle, toe_[frame].y() - soles_.toe);
      if (planted(frame)) {
        if (gap < kOnFloor * size_) offset.pin(frame, -gap);
        continue;
      }
      const auto speed_to = [&](int other) {
        if (other < 0 || other >= count_) return 0.0f;
        return fps_ *
               std::min(on_ground(toe_[other] - toe_[frame]).norm(), on_ground(ankle_[other] - ankle_[frame]).norm());
      };
      const float speed = std::max(speed_to(frame - 1), speed_to(frame + 1));
      offset.keep_above(frame,
                        kClearance * size_ * swing_share(frame) * smoothstep(speed / (kSwingSpeed * size_)) - gap);
    }
    const std::vector<float> offsets = offset.solve();
    for (int frame = 0; frame < count_; ++frame) shift(frame, Vec3::UnitY() * offsets[frame]);
  }

  /// How much of the full clearance a foot needs. While the other foot bears the body, a low swing is just walking.
  [[nodiscard]] float swing_share(int frame) const {
    const int near = std::max(1, static_cast<int>(std::lround(fps_ / 30)));
    float share = 1;
    for (int apart = near - 1; apart >= 1; --apart)  // At a high rate, a thirtieth of a second to rise and to land.
      if (planted(std::max(frame - apart, 0)) || planted(std::min(frame + apart, count_ - 1)))
        share = static_cast<float>(apart) / static_cast<float>(near);
    const auto borne = [&](int at) { return contacts_[std::clamp(at, 0, count_ - 1)].foot(1 - side_); };
    return borne(frame - near) && borne(frame) && borne(frame + near) ? 0.3f * share : share;
  }

  [[nodiscard]] Vec3 ankle_lifted(int frame, float angle) const {
    return toe_[frame] + rotation_about(axis_[frame], angle) * (ankle_[frame] - toe_[frame]);
  }

  /// A trailing leg that is too short rises onto its toes before it pulls the hips down.
  void lift_heel() {
    OffsetCurve lift = curve();
    for (int frame = 0; frame < count_; ++frame) {
      lift.keep_above(frame, 0);
      if (!contacts_[frame].point(toe_point(side_))) {
        if (planted(frame)) lift.pin(frame, 0);
        continue;
      }
      const Vec3 leg = ankle_[frame] - hip_[frame];
      const float excess = leg.norm() - reach_[frame];
      const float trailing = smoothstep(-leg.normalized().dot(axis_[frame].cross(Vec3::UnitY())) / 0.25f);
      const float gain = -leg.normalized().dot(axis_[frame].cross(ankle_[frame] - toe_[frame]));  // Metres a radian.
      if (excess > 0 && gain > 0.02f * size_) lift.keep_above(frame, trailing * std::min(excess / gain, kMostHeelLift));
    }
    const std::vector<float> lifts = lift.solve();
    for (int frame = 0; frame < count_; ++frame) {
      const Vec3 lifted = ankle_lifted(frame, lifts[frame]);
      result_[frame].heel_lift = lifts[frame];
      result_[frame].shift += lifted - ankle_[frame];
      ankle_[frame] = lifted;
    }
  }

  std::span<const Planted> contacts_;
  SoleHeights soles_;
  int side_, count_;
  float fps_, size_;
  std::vector<Vec3> ankle_, toe_, hip_, axis_;
  std::vector<float> reach_;
  std::vector<FootCorrection::Foot> result_;
};

}  // namespace

std::vector<FootCorrection> plan_foot_lock(const Figure& figure, const Frames& frames,
                                           std::span<const Planted> contacts, const SoleHeights& soles) {
  if (std::ssize(contacts) != frames.size())
    throw Error("contacts and frames differ in number", "give one entry of contacts per frame");
  const FootPaths feet = trace_feet(figure, frames);
  std::vector<FootCorrection> corrections(frames.size());
  OffsetCurve drop(frames.size(), kHipsFade * frames.fps());
  for (const int side : {kLeft, kRight}) {
    const FootPlanner foot(figure, frames, feet, contacts, soles, side);
    for (int frame = 0; frame < frames.size(); ++frame) {
      corrections[frame].feet[side] = foot.correction(frame);
      drop.keep_above(frame, foot.drop_needed(frame));
    }
  }
  const std::vector<float> drops = drop.solve();
  for (int frame = 0; frame < frames.size(); ++frame) corrections[frame].drop = drops[frame];
  return corrections;
}

void apply_foot_correction(const Figure& figure, const FootCorrection& correction, std::span<Transform> pose) {
  const Skeleton& skeleton = figure.skeleton;
  const Vec3 axis = pitch_axis(figure, pose), sink(0, -correction.drop, 0);
  move_hips(figure, pose, {sink});
  for (const int side : {kLeft, kRight}) {
    const Leg& leg = figure.body.legs[side];
    const FootCorrection::Foot& foot = correction.feet[side];
    const Vec3 hip = world_transform(skeleton, pose, leg.upper).translation;
    const Vec3 knee = world_transform(skeleton, pose, leg.middle).translation;
    const Transform ankle = world_transform(skeleton, pose, leg.end);
    const Quat toe = world_transform(skeleton, pose, leg.toe).rotation;

    Vec3 to_target = ankle.translation - sink + foot.shift - hip;
    to_target *= std::min(1.0f, longest_reach(hip, knee, ankle.translation) / std::max(to_target.norm(), 1e-6f));
    // The knee follows the foot half way round, as the hip turns out.
    set_world_rotation(skeleton, pose, leg.upper,
                       heading_rotation(foot.turn / 2) * world_transform(skeleton, pose, leg.upper).rotation);
    reach(skeleton, pose, leg, hip + to_target, axis.cross(Vec3::UnitY()));
    const Quat turn = heading_rotation(foot.turn);
    set_world_rotation(skeleton, pose, leg.end, rotation_about(axis, foot.heel_lift) * turn * ankle.rotation);
    if (leg.toe >= 0) set_world_rotation(skeleton, pose, leg.toe, turn * toe);
  }
}

void lock_feet(const Figure& figure, Frames& frames, std::span<const Planted> contacts, const SoleHeights& soles) {
  const std::vector<FootCorrection> corrections = plan_foot_lock(figure, frames, contacts, soles);
  for (int frame = 0; frame < frames.size(); ++frame) apply_foot_correction(figure, corrections[frame], frames[frame]);
}

}  // namespace gambol
