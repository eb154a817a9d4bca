#include "gambol/edit/detail/anatomy.h"

#include "gambol/edit/detail/mean_rotation.h"
#include "gambol/edit/detail/standing.h"

namespace gambol::detail {
namespace {

constexpr int kMostSamples = 600;
constexpr float kNaturalLean = radians(10);  // Of the line from the hips to the head, in someone who stands.

/// The unit part of `vector` that is square to `axis`.
Vec3 across(const Vec3& vector, const Vec3& axis) {
  const Vec3 unit = axis.normalized();
  return (vector - vector.dot(unit) * unit).normalized();
}

/// Fills in an Anatomy. Every direction is in the world of its stance.
class Surveyor {
 public:
  explicit Surveyor(Anatomy& anatomy)
      : anatomy_(anatomy), skeleton_(anatomy.figure.skeleton), body_(anatomy.figure.body), size_(anatomy.figure.size) {}

  void survey(const Frames& typical) {
    const Posture posture = posture_of(anatomy_.figure, anatomy_.stance);
    if (posture == Posture::Broken && typical.empty())
      throw Error("the skeleton does not stand in its rest pose, and has no motion to show how it does",
                  "use a file in a T-pose or an A-pose, or one with a clip of it standing or walking");
    stands_ = posture == Posture::Neutral || typical.empty();
    sample(typical);
    for (int joint = body_.hips + 1; joint < skeleton_.size() && !stands_; ++joint)
      if (skeleton_.is_below(joint, body_.hips))
        anatomy_.stance[joint].rotation =
            mean_rotation(frames_, [&](int frame) { return typical[frame][joint].rotation; });
    world_ = to_world(skeleton_, anatomy_.stance);
    upright_ = standing_frame(body_, world_);
    for (int joint = 0; joint < skeleton_.size(); ++joint) assign(joint, upright_);
    if (!stands_) survey_trunk();
    for (const int side : {kLeft, kRight}) {
      survey_limb(body_.legs[side], upright_ * -Vec3::UnitZ());
      survey_foot(side);
      if (body_.arms[side].end >= 0) survey_arm(side);
    }
    survey_soles();
  }

 private:
  [[nodiscard]] Vec3 at(int joint) const { return world_[joint].translation; }
  [[nodiscard]] Vec3 up() const { return upright_ * Vec3::UnitY(); }
  void assign(int joint, const Quat& frame) { anatomy_.axes[joint] = world_[joint].rotation.conjugate() * frame; }

  void sample(const Frames& typical) {
    if (typical.empty()) return;
    const std::vector<Planted> contacts = find_contacts(trace_feet(anatomy_.figure, typical));
    for (int frame = 0; frame < typical.size(); frame += 1 + typical.size() / kMostSamples) {
      frames_.push_back(frame);
      samples_.push_back(to_world(skeleton_, typical[frame]));
      planted_.push_back(contacts[frame]);
    }
  }

  /// The mean of a direction that goes with `joint`, and that `direction_in` finds in each sample.
  [[nodiscard]] Vec3 mean_direction(int joint, auto direction_in) const {
    Vec3 sum = Vec3::Zero();
    for (const Pose& sample : samples_) sum += sample[joint].rotation.conjugate() * Vec3(direction_in(sample));
    return world_[joint].rotation * sum / static_cast<float>(std::max<std::size_t>(samples_.size(), 1));
  }

  [[nodiscard]] Vec3 left_in(const Pose& world) const {
    return (world[body_.legs[kLeft].upper].translation - world[body_.legs[kRight].upper].translation).normalized();
  }

  /// The body's own up: the vertical, tilted by any lean past a natural one. Upright frames give a longer vector.
  [[nodiscard]] Vec3 up_in(const Pose& world) const {
    const int top = body_.head >= 0 ? body_.head : body_.chest;
    if (top < 0) return Vec3::UnitY();
    const Vec3 trunk = world[top].translation - world[body_.hips].translation;
    const float lean = angle_between(trunk, Vec3::UnitY()), excess = std::max(lean - kNaturalLean, 0.0f);
    const Quat tilt = slerp(Quat::Identity(), rotation_between(Vec3::UnitY(), trunk), excess / std::max(lean, 1e-6f));
    return tilt * Vec3::UnitY() / square(1 + square(excess / radians(10)));
  }

  void survey_trunk() {
    const auto frame_of = [&](int joint) {
      return upright_frame(mean_direction(joint, [&](const Pose& sample) { return up_in(sample); }),
                           mean_direction(joint, [&](const Pose& sample) { return left_in(sample); }));
    };
    upright_ = frame_of(body_.hips);
    for (int joint = 0; joint < skeleton_.size(); ++joint) assign(joint, upright_);
    for (const int top : {body_.chest, body_.head})
      for (const int joint : chain_between(skeleton_, body_.hips, top)) assign(joint, frame_of(joint));
    for (const Arm& arm : body_.arms)
      if (arm.collar >= 0) assign(arm.collar, frame_of(body_.chest));
  }

  /// The hinge that the stance shows: that of its own bend, or the one for bending towards `bends_to`.
  [[nodiscard]] Vec3 hinge_at_rest(const Limb& limb, const Vec3& bends_to) const {
    const Vec3 upper = (at(limb.middle) - at(limb.upper)).normalized();
    const Vec3 usual = upper.cross(bends_to);
    Vec3 own = upper.cross((at(limb.end) - at(limb.middle)).normalized());
    // A rigger's slight bend is only a hint for IK, and may be in any plane.
    if (own.norm() > 0.35f && own.dot(usual) > -0.1f) return own;
    return usual.norm() > 0.2f ? usual : Vec3(upper.cross(up()));
  }

  void survey_limb(const Limb& limb, const Vec3& bends_to) {
    const Vec3 upper = at(limb.middle) - at(limb.upper), lower = at(limb.end) - at(limb.middle);
    const Vec3 moving = mean_direction(skeleton_.parent(limb.middle), [&](const Pose& sample) -> Vec3 {
      const Vec3& middle = sample[limb.middle].translation;
      return (middle - sample[limb.upper].translation)
          .normalized()
          .cross((sample[limb.end].translation - middle).normalized());
    });
    const Quat frame = bone_frame(upper, moving.norm() > 0.2f ? moving : hinge_at_rest(limb, bends_to));
    for (int joint = limb.upper; joint < skeleton_.size(); ++joint)
      if (skeleton_.is_below(joint, limb.upper) && !skeleton_.is_below(joint, limb.end))
        assign(joint, skeleton_.is_below(joint, limb.middle) ? rotation_between(upper, lower) * frame : frame);
  }

  /// The way that the bone from `joint` points, or zero if nothing shows it.
  [[nodiscard]] Vec3 pointing(int joint) const {
    if (skeleton_[joint].tip) return world_[joint] * *skeleton_[joint].tip - at(joint);
    const auto children = skeleton_.children(joint);
    return children.size() == 1 ? Vec3(at(children[0]) - at(joint)) : Vec3::Zero();
  }

  void survey_arm(int side) {
    const Arm& arm = body_.arms[side];
    const Vec3 forward = upright_ * Vec3::UnitZ(), forearm = (at(arm.end) - at(arm.middle)).normalized();
    survey_limb(arm, forward);
    const Hand& hand = anatomy_.hands[side] = find_hand(skeleton_, arm.end);
    const auto& digits = hand.digits;

    Vec3 along = digits[kMiddle].empty() ? pointing(hand.palm) : Vec3(at(digits[kMiddle][0]) - at(arm.end));
    // A lone child may be a prop's socket, off to one side.
    if (along.isZero() || angle_between(along, forearm) > radians(stands_ && digits[kMiddle].empty() ? 20 : 70))
      along = forearm;
    // With the palm down and the thumb forward, the wrist's Y is the elbow's.
    Vec3 hinge = stands_ ? hinge_at_rest(arm, forward) : anatomy_.part_rotation(world_, arm.middle) * Vec3::UnitY();
    const std::vector<int>& outer = digits[kLittle].empty() ? digits[kRing] : digits[kLittle];
    if (!digits[kIndex].empty() && !outer.empty() && at(digits[kIndex][0]) != at(outer[0])) {
      hinge = along.cross(at(digits[kIndex][0]) - at(outer[0]));
    } else if (!digits[kThumb].empty()) {
      const int thumb = digits[kThumb].back();
      const Vec3 by_thumb = along.cross(at(thumb) + pointing(thumb) - at(arm.end));
      if (angle_between(by_thumb, across(hinge, along)) > radians(70)) hinge = by_thumb;
    }
    const Quat frame = bone_frame(along, hinge);
    for (int joint = arm.end; joint < skeleton_.size(); ++joint)
      if (skeleton_.is_below(joint, arm.end)) assign(joint, frame);
    for (const std::vector<int>& knuckles : digits) survey_digit(knuckles, frame);
  }

  void survey_digit(const std::vector<int>& knuckles, Quat frame) {
    for (std::size_t index = 0; index < knuckles.size(); ++index) {
      const int joint = knuckles[index];
      const Vec3 along = index + 1 < knuckles.size() ? Vec3(at(knuckles[index + 1]) - at(joint)) : pointing(joint);
      frame = rotation_between(frame * Vec3::UnitX(), along) * frame;
      assign(joint, frame);
    }
  }

  /// The samples in which a foot is most surely flat, or none if it is never planted.
  [[nodiscard]] std::vector<int> flat_samples(int side) const {
    const Leg& leg = body_.legs[side];
    std::vector<std::pair<float, int>> flat, on_toe;
    for (int index = 0; index < std::ssize(samples_); ++index) {
      const Pose& sample = samples_[index];
      const float heel = sample[leg.end].translation.y() - toe_position(skeleton_, sample, leg).y();
      // The foot of someone who lies or kneels is still, but bears no leg.
      const Vec3 shin = sample[leg.middle].translation - sample[leg.end].translation;
      if (angle_between(shin, Vec3::UnitY()) > radians(50)) continue;
      if (planted_[index].point(toe_point(side)))
        (planted_[index].flat(side) ? flat : on_toe).emplace_back(heel, index);
    }
    auto& ranked = flat.empty() ? on_toe : flat;
    std::ranges::sort(ranked);
    std::vector<int> chosen;
    for (std::size_t rank = ranked.size() / 10; rank < (ranked.size() + 1) / 2; ++rank)
      chosen.push_back(ranked[rank].second);
    return chosen;
  }

  /// A modelled character stands on y = 0 at rest. A capture's zero pose is often about the origin.
  [[nodiscard]] bool rests_on_floor() const {
    const float toe = toe_position(skeleton_, world_, body_.legs[kLeft]).dot(up());
    return stands_ && toe > -0.02f * size_ && toe < 0.25f * size_;
  }

  void survey_foot(int side) {
    const Leg& leg = body_.legs[side];
    const Vec3 leg_up = at(leg.upper) - at(leg.end), left = upright_ * Vec3::UnitX();
    // Acclaim's zero pose spreads the legs, feet and all. An A-pose spreads them less and keeps the feet flat.
    const bool spread = std::abs(leg_up.normalized().dot(left)) > std::sin(radians(16));
    Vec3 sole_up = stands_ && spread && !rests_on_floor() ? leg_up : up();
    Quat toe_bend = Quat::Identity();
    if (const std::vector<int> flat = flat_samples(side); !flat.empty() && !rests_on_floor()) {
      Vec3 sum = Vec3::Zero();
      for (const int index : flat) sum += samples_[index][leg.end].rotation.conjugate() * Vec3::UnitY();
      // A dancer may never put a heel down.
      if (const Vec3 seen = world_[leg.end].rotation * sum; !stands_ || angle_between(seen, sole_up) < radians(30))
        sole_up = seen;
      const auto on_foot = [&](const Pose& world) {
        return world[leg.end].rotation.conjugate() * world[leg.toe].rotation;
      };
      if (leg.toe >= 0)
        toe_bend =
            on_foot(world_) * mean_rotation(flat, [&](int index) { return on_foot(samples_[index]); }).conjugate();
    }
    const Vec3 toes_left = sole_up.normalized().cross(toe_position(skeleton_, world_, leg) - at(leg.end));
    const bool toes_tell = toes_left.norm() > 0.03f * size_ && angle_between(toes_left, left) < radians(60);
    const Quat frame = upright_frame(sole_up, toes_tell ? toes_left : left);
    assign(leg.end, frame);
    if (leg.toe >= 0) assign(leg.toe, world_[leg.end].rotation * toe_bend * anatomy_.axes[leg.end]);
  }

  void survey_soles() {
    float instep = 0, resting = 0;
    std::vector<float> planted;
    for (const int side : {kLeft, kRight}) {
      const Leg& leg = body_.legs[side];
      const Vec3 toe = toe_position(skeleton_, world_, leg);
      instep += (anatomy_.part_rotation(world_, leg.end).conjugate() * (at(leg.end) - toe)).y() / 2;
      resting += toe.dot(up()) / 2;
      for (const int index : flat_samples(side)) planted.push_back(toe_position(skeleton_, samples_[index], leg).y());
    }
    float toe = std::max(0.025f * size_, 0.08f * size_ - instep);
    std::ranges::sort(planted);
    if (rests_on_floor())
      toe = std::max(resting, 0.0f);
    else if (const float seen = planted.empty() ? -1 : planted[planted.size() / 3];
             seen >= 0 && seen < toe + 0.03f * size_)
      toe = seen;
    anatomy_.soles = {toe + instep, toe};
  }

  Anatomy& anatomy_;
  const Skeleton& skeleton_;
  const Body& body_;
  float size_;
  bool stands_ = true;  ///< The stance is the reference pose.
  Pose world_;
  Quat upright_;
  std::vector<int> frames_;
  std::vector<Pose> samples_;  ///< Those frames, in the world.
  std::vector<Planted> planted_;
};

}  // namespace

Anatomy::Anatomy(Figure surveyed, Pose reference, const Frames& typical)
    : figure(std::move(surveyed)), stance(std::move(reference)), axes(stance.size()) {
  Surveyor(*this).survey(typical);
}

Vec3 toe_position(const Skeleton& skeleton, std::span<const Transform> world, const Leg& leg) {
  return leg.toe >= 0 ? world[leg.toe].translation : world[leg.end] * skeleton[leg.end].tip.value_or(Vec3::Zero());
}

}  // namespace gambol::detail
