// Legs follow the performer's feet, scaled to the drawing's legs, so that they neither slide nor leave the ground.
// Everything else follows angles, eased into what the drawing's proportions can take.

#include "gambol/puppet/mocap.h"

#include "gambol/edit/detail/signal.h"
#include "gambol/puppet/detail/acting.h"
#include "gambol/puppet/detail/physique.h"

namespace gambol::puppet {
namespace {

using Turn = Eigen::Rotation2Df;  // Clockwise on the page.

constexpr float kStraightest = 0.997f;  // Of a leg's length. A knee snaps as it comes straight.
constexpr float kKeptSplay = 0.3f;
constexpr float kLongestStride = 0.6f;  // To either side, in legs.
constexpr float kClosing = 0.5f;
constexpr float kMostLimp = 0.05f;  // The difference between legs that knees make up for, in legs.
constexpr float kHangingArm = radians(23);

/// `value` while it is small, and never beyond `limit`.
float eased(float value, float limit) { return value / std::pow(1 + square(square(value / limit)), 0.25f); }

/// A leg that was drawn out to the side, like a frog's. Its knee bends outwards from any view.
bool sprawls(const DrawnLeg& leg) { return leg.outward * leg.angle() > radians(55); }

/// Puts a drawing's handles where acts say.
class Mime {
 public:
  Mime(const Rig& rig, const Physique& physique, const Acting& acting)
      : points_(&rig.handles.points), body_(&physique), forward_(acting.forward) {
    const auto& [left, right] = physique.legs;
    pivot_ = (left.at[0] + right.at[0]) / 2;
    leg_ = std::min(left.length(), right.length());
    choose_stance();
    choose_pace(acting);
    const float width = left.at[0].x() - right.at[0].x();
    most_roll_ = std::atan2(0.07f * leg_, std::abs(width) / 2);
    most_bend_ = std::clamp(radians(7) * (at(physique.neck) - at(physique.hips)).norm() / physique.girth, radians(3),
                            radians(40));
  }

  /// Pixels along the page for each of the performer's leg lengths.
  [[nodiscard]] float pace() const { return pace_; }

  /// Sets the handles that it drives, and leaves the others empty.
  [[nodiscard]] std::vector<std::optional<Vec2>> pose(const Act& act) const {
    std::vector<std::optional<Vec2>> posed(points_->size());
    const float lean = tilt_ + eased(0.85f * act.lean, std::min(most_roll_, radians(45)) + most_bend_);
    const float roll = tilt_ + eased(0.7f * (lean - tilt_), most_roll_);
    const Vec2 hips = pose_legs(act, roll, posed);
    posed[body_->hips] = hips;
    const auto on_chest = [&](int handle) -> Vec2 { return hips + Turn(lean) * (at(handle) - at(body_->hips)); };
    posed[body_->neck] = on_chest(body_->neck);
    if (body_->head >= 0) {
      const Vec2 up = at(body_->head) - at(body_->neck);
      const float nod = eased(act.nod - act.lean - (lean - tilt_) / 3, std::min(1.5f * most_bend_, radians(20)));
      posed[body_->head] = on_chest(body_->neck) + Turn(lean + nod) * up;
    }
    for (int side = 0; side < 2; ++side)
      if (const auto& arm = body_->arms[side])
        pose_arm(*arm, on_chest(arm->handles[0]), lean, act.upper_arm[side], act.forearm[side], posed);
    return posed;
  }

 private:
  using Posed = std::vector<std::optional<Vec2>>;

  [[nodiscard]] const Vec2& at(int handle) const { return (*points_)[handle].at; }

  /// How far down a straight leg reaches at an angle, with the body at the height at which it was drawn.
  [[nodiscard]] float reach_down(const DrawnLeg& leg, float angle) const {
    return leg.at[0].y() + tilt_ * (leg.at[0] - pivot_).x() + leg.length() * std::cos(angle) + leg.depth(0);
  }

  /// Uneven legs are made up for by keeping the longer one out as it was drawn, then by tilting the body, then by the
  /// knees, and last by a foot that stands further back.
  void choose_stance() {
    const auto& legs = body_->legs;
    for (int side = 0; side < 2; ++side) {
      const DrawnLeg& leg = legs[side];
      // From the side the feet close in under the body, or else one would always be ahead and it would sidle.
      const float closed = -std::asin(std::clamp(kClosing * (leg.at[0] - pivot_).x() / leg.length(), -0.25f, 0.25f));
      const float wanted = forward_ != 0 ? closed : kKeptSplay * leg.angle(), most = 0.45f * leg.supple;
      stance_[side] = leg.angle() + std::clamp(wanted - leg.angle(), -most, most);
    }
    const auto reach = [&](int side) { return reach_down(legs[side], stance_[side]); };
    for (int side = 0; side < 2; ++side)
      for (int step = 0; step < 50 && sprawls(legs[side]) && reach(side) > reach(1 - side); ++step)
        stance_[side] = std::lerp(stance_[side], legs[side].angle(), 0.04f);
    const float width = legs[0].at[0].x() - legs[1].at[0].x();
    if (std::abs(width) > 0.1f * leg_) tilt_ = std::clamp((reach(1) - reach(0)) / width, radians(-5), radians(5));
    const float ground = std::max(legs[0].at[2].y() + legs[0].depth(0), legs[1].at[2].y() + legs[1].depth(0));
    for (int side = 0; side < 2; ++side) {
      splay_[side] = legs[side].length() * std::sin(stance_[side]);
      standing_[side] = legs[side].length() * std::cos(stance_[side]);
      ground_[side] = ground - std::max(reach(1 - side) - reach(side) - kMostLimp * leg_, 0.0f);
    }
    drop_ = std::max(ground_[0] - reach(0), ground_[1] - reach(1));
  }

  /// Stout legs take shorter steps, and the figure travels that much less, so that its feet still don't slide.
  void choose_pace(const Acting& acting) {
    float longest = 1e-3f, most = kLongestStride;
    for (int side = 0; side < 2; ++side) {
      const DrawnLeg& leg = body_->legs[side];
      most = std::min(most, 0.8f * leg.supple - std::abs(stance_[side] - leg.angle()) / 2);
      for (const Act& act : acting.acts)
        if (act.lift[0] + act.lift[1] < 0.1f) longest = std::max(longest, std::abs(act.stride[side]));
    }
    pace_ = leg_ * eased(longest, most) / longest;
  }

  /// An arm that was drawn raised comes only part of the way down, and none hangs so low as to hide in the body.
  void pose_arm(const DrawnLimb& arm, const Vec2& shoulder, float lean, float upper, float forearm,
                Posed& posed) const {
    const float drawn = wrap_angle(arm.outward * limb_angle(arm.upper()) - kPi / 2) + kPi / 2;
    const float hanging = std::min(drawn, std::max(kHangingArm, drawn - 0.5f * arm.supple));
    const float raised = arm.outward * upper;
    const float wanted =
        hanging + raised * (raised > 0 ? 1 - std::max(hanging, 0.0f) / kPi : std::min(0.5f - 0.4f * raised, 1.0f));
    const float turn = eased(wanted + arm.outward * lean - drawn, arm.supple);
    // An arm that would reach into the ground stays out to its side.
    const float headroom = std::ranges::min(ground_) - shoulder.y(), reach = arm.length() + arm.beyond;
    const float shortfall = std::acos(std::clamp(headroom / reach, 0.0f, 1.0f));
    const float least = std::lerp(-kPi, shortfall, smoothstep((1.3f - headroom / reach) / 0.3f));
    const float angle = arm.outward * std::max(drawn + turn - arm.outward * lean, least);
    const float drawn_bend = wrap_angle(limb_angle(arm.lower()) - limb_angle(arm.upper()));
    const float bend = drawn_bend + eased(forearm - upper - 0.6f * drawn_bend, arm.supple);
    const Vec2 elbow = shoulder + arm.upper().norm() * limb_way(angle);
    posed[arm.handles[0]] = shoulder;
    posed[arm.handles[1]] = elbow;
    const float onward = arm.outward * (angle + eased(bend, radians(150)));
    posed[arm.handles[2]] = elbow + arm.lower().norm() * limb_way(arm.outward * std::max(onward, least));
  }

  [[nodiscard]] Vec2 find_knee(const DrawnLeg& leg, const Vec2& hip, const Vec2& ankle) const {
    const float thigh = leg.upper().norm(), shin = leg.lower().norm(), span = std::max((ankle - hip).norm(), 1e-3f);
    const float opening =
        std::acos(std::clamp((square(thigh) + square(span) - square(shin)) / (2 * thigh * span), -1.0f, 1.0f));
    return hip + thigh * limb_way(limb_angle(ankle - hip) +
                                  (forward_ == 0 || sprawls(leg) ? leg.outward : forward_) * opening);
  }

  /// A foot with no toe goes with its shin. One that was drawn pointing backwards rolls less.
  [[nodiscard]] float foot_turn(const DrawnLeg& leg, const Vec2& shin, float pitch) const {
    const float with_shin = wrap_angle(limb_angle(leg.lower()) - limb_angle(shin));
    if (leg.toe < 0) return with_shin;
    const float pointing = leg.to_toe.x() > 0 ? 1 : -1;
    const float gain = forward_ == 0 ? 0.4f * pointing : forward_ * (pointing == forward_ ? 0.8f : 0.4f);
    return with_shin + eased(gain * pitch - with_shin, std::min(0.6f * leg.supple, radians(55)));
  }

  /// The shortest that a leg may be, with its knee bent all that it can.
  [[nodiscard]] static float shortest(const DrawnLeg& leg) {
    return (leg.upper().norm() * limb_way(0) + leg.lower().norm() * limb_way(leg.supple)).norm();
  }

  /// Returns where the hips' handle goes.
  Vec2 pose_legs(const Act& act, float roll, Posed& posed) const {
    const auto& legs = body_->legs;
    const float give = std::min(legs[0].length() - shortest(legs[0]), legs[1].length() - shortest(legs[1]));
    const float airborne = std::ranges::min(act.lift);
    const float crouch = eased((1 - act.height + airborne) * std::ranges::min(standing_), give + 0.05f * leg_);
    std::array<Vec2, 2> hips, ankles, knees;
    std::array<float, 2> turns{};
    float sink = 0;
    // Where a foot's lowest point is depends on its shin's angle, and that on where the foot is.
    for (int pass = 0; pass < 4; ++pass) {
      sink = drop_ + crouch - airborne * leg_;
      for (int side = 0; side < 2; ++side) {
        const DrawnLeg& leg = legs[side];
        const float stride = act.stride[side] * pace_ / leg_;
        const float lift = airborne * leg_ + eased((act.lift[side] - airborne) * leg_, give + std::abs(stride) * leg_);
        // A stick figure's legs part at its spine, so what joins them to it swings with them.
        const Vec2 girdle = leg.at[0] - at(body_->hips);
        const float swing = std::atan2(splay_[side] + stride * leg_, standing_[side]) - leg.angle();
        const float share = smoothstep(1.6f - 2 * body_->girth / girdle.norm());
        hips[side] = pivot_ + Turn(roll) * (at(body_->hips) - pivot_ + Turn(-share * swing) * girdle);
        ankles[side] = {leg.at[0].x() + splay_[side] + stride * leg_, ground_[side] - lift - leg.depth(turns[side])};
        const Vec2 reach = ankles[side] - hips[side];
        const float fall = std::sqrt(std::max(square(kStraightest * leg.length()) - square(reach.x()), 0.0f));
        sink = std::max(sink, std::min(reach.y() - fall, drop_ + crouch + 0.1f * leg_));
      }
      for (int side = 0; side < 2; ++side) {
        hips[side].y() += sink;
        ankles[side] = hips[side] + within_reach(legs[side], ankles[side] - hips[side]);
        knees[side] = find_knee(legs[side], hips[side], ankles[side]);
        if (pass < 3) turns[side] = foot_turn(legs[side], ankles[side] - knees[side], act.pitch[side]);
      }
    }
    for (int side = 0; side < 2; ++side) {
      const DrawnLeg& leg = legs[side];
      posed[leg.handles[0]] = hips[side];
      posed[leg.handles[1]] = knees[side];
      posed[leg.handles[2]] = ankles[side];
      if (leg.toe >= 0) posed[leg.toe] = ankles[side] + Turn(turns[side]) * leg.to_toe;
    }
    return pivot_ + Turn(roll) * (at(body_->hips) - pivot_) + Vec2(0, sink);
  }

  /// A foot that is too far gives up stride before height, so that it stays on the ground.
  [[nodiscard]] static Vec2 within_reach(const DrawnLeg& leg, Vec2 reach) {
    const float longest = kStraightest * leg.length(), least = std::abs(leg.upper().norm() - leg.lower().norm());
    reach.y() = std::clamp(reach.y(), -0.5f * longest, longest);
    const float widest = std::sqrt(square(longest) - square(reach.y()));
    reach.x() = std::clamp(reach.x(), -widest, widest);
    const float nearest = std::min(std::max(0.75f * shortest(leg), 1.01f * least), longest);
    if (reach.norm() < nearest) reach.y() = std::sqrt(square(nearest) - square(reach.x()));
    return reach;
  }

  const std::vector<Handle>* points_;
  const Physique* body_;
  float forward_;
  Vec2 pivot_;  ///< Between the hip joints.
  float leg_ = 1;
  float pace_ = 1;
  std::array<float, 2> stance_{};    ///< Each leg's angle at rest.
  std::array<float, 2> splay_{};     ///< How far right of its hip a foot stands.
  std::array<float, 2> standing_{};  ///< How far below it.
  std::array<float, 2> ground_{};
  float tilt_ = 0;
  float drop_ = 0;  ///< How much lower than drawn the hips are on straight legs.
  float most_roll_ = 0;
  float most_bend_ = 0;
};

float way_faced(const Physique& physique, Facing facing) {
  if (facing != Facing::Auto) return facing == Facing::Left ? -1 : 1;
  return physique.legs[0].to_toe.x() < 0 && physique.legs[1].to_toe.x() < 0 ? -1 : 1;
}

}  // namespace

Layer mocap_layer(const Rig& rig, const Skeleton& skeleton, const Clip& clip, const MocapOptions& options) {
  validate(rig);
  const Physique physique(rig);
  const Acting acting = watch(skeleton, clip, options, way_faced(physique, options.facing));
  const Mime mime(rig, physique, acting);

  // The figure's place takes the steady part of the travel, so that a walk on the spot keeps its sway.
  std::vector<Vec2> travel(acting.acts.size());
  std::ranges::transform(acting.acts, travel.begin(),
                         [&](const Act& act) { return Vec2(act.travel * mime.pace(), 0); });
  std::vector<Vec2> place =
      gambol::detail::blurred(travel, static_cast<float>(0.6 * acting.fps), gambol::detail::Ends::Sloped);
  std::vector<std::vector<Vec2>> paths(rig.handles.points.size());
  for (std::size_t frame = 0; frame < acting.acts.size(); ++frame) {
    const std::vector<std::optional<Vec2>> posed = mime.pose(acting.acts[frame]);
    for (std::size_t handle = 0; handle < posed.size(); ++handle)
      if (const std::optional<Vec2>& at = posed[handle]) paths[handle].emplace_back(*at + travel[frame] - place[frame]);
  }

  Layer layer{.name = clip.name};
  const auto record = [&](int handle, std::vector<Vec2> path) {
    if (!path.empty()) layer.gestures.push_back({handle, Curve<Vec2>::sampled(0, acting.fps, std::move(path))});
  };
  if (options.travel) record(kPlace, std::move(place));
  for (int handle = 0; handle < std::ssize(paths); ++handle) record(handle, std::move(paths[handle]));
  return layer;
}

}  // namespace gambol::puppet
