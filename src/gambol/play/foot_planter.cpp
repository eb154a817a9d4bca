#include "gambol/play/foot_planter.h"

#include "gambol/play/character_target.h"
#include "gambol/rig/detail/pose_size.h"

namespace gambol {
namespace {

constexpr double kPlantKeyRate = 60;
constexpr double kMostPlantKeys = 3600 * kPlantKeyRate;
// Lengths are in legs.
constexpr float kSoleBelowBall = 0.03f;
constexpr float kHighestPlanted = 0.03f;
constexpr float kFastestPlanted = 0.3f;  // A second.
constexpr float kSwingClearance = 0.025f;
constexpr double kClearingTime = 0.12;  // Seconds.
constexpr float kFurthestHeld = 0.5f;
constexpr float kDeepestSink = 0.12f;
constexpr float kMostTwisted = radians(50);
constexpr float kCatchingUp = 90;  // What a lifted foot has yet to make up falls as exp(-this * t² / 2).

template <class T>
T animated_value(const Animation& animation, const std::string& node, const char* property, double time,
                 const T& rest) {
  const AnyCurve* any = animation.find(node, property);
  const Curve<T>* curve = any != nullptr ? any->get<T>() : nullptr;
  return curve != nullptr ? curve->at(time, rest) : rest;
}

Transform ground_at(const Animation& animation, double time) {
  if (!animation.root_track()) return {};
  const Vec3 path = animation.root_track()->path.at(time);
  return GroundMove{path.x(), path.y(), path.z()}.transform();
}

Vec2 no_longer_than(const Vec2& vector, float most) {
  return vector.norm() > most ? Vec2(vector.normalized() * most) : vector;
}

std::size_t lowest_point(const std::array<Vec3, 3>& sole) {
  return std::ranges::min_element(sole, {}, [](const Vec3& point) { return point.y(); }) - sole.begin();
}

/// The sole's own heights, raised where a swing would skim the floor: a blend of such swings scuffs.
std::vector<float> cleared_heights(std::vector<float> heights, std::span<const float> down, double rate, float room) {
  const float floor = std::ranges::min(heights);
  const auto reach = static_cast<std::ptrdiff_t>(std::min(std::ceil(kClearingTime * rate), kPlantKeyRate));
  for (std::ptrdiff_t key = 0, last = std::ssize(heights) - 1; key <= last; ++key) {
    std::ptrdiff_t away = 0;
    while (away < reach && down[std::max(key - away, std::ptrdiff_t{0})] == 0 && down[std::min(key + away, last)] == 0)
      ++away;
    heights[key] = std::max(heights[key], floor + room * (1 - square(1 - static_cast<float>(away) / reach)));
  }
  return heights;
}

}  // namespace

FootPlanter::FootPlanter(Skeleton skeleton, Target& target)
    : skeleton_(std::move(skeleton)), names_(node_names(skeleton_)) {
  const std::optional<Body> body = find_body(skeleton_);
  if (!body) throw Error("the character has no two legs whose feet could be planted", "leave its feet unplanted");
  hips_ = body->hips;
  leg_ = leg_length(skeleton_, *body);
  const Pose local = skeleton_.rest_pose(), rest = to_world(skeleton_, local);
  const Quat faces = heading_rotation(facing(skeleton_, *body, local));
  for (const int side : {kLeft, kRight}) {
    PlantedFoot& foot = feet_[side];
    foot.node = side == kLeft ? "left foot plant" : "right foot plant";
    foot.leg = body->legs[side];
    const Transform& ankle = rest[foot.leg.end];
    const Vec3 toe =
        foot.leg.toe >= 0 ? rest[foot.leg.toe].translation : ankle.translation + faces * Vec3(0, -0.06f, 0.16f) * leg_;
    const Vec3 ahead = from_ground(on_ground(toe - ankle.translation));
    const Quat to_ankle = ankle.rotation.normalized().conjugate();
    foot.ball = to_ankle * (toe - ankle.translation);
    const Vec3 under = foot.ball - to_ankle * Vec3(0, kSoleBelowBall * leg_, 0);
    foot.sole = {under - 1.35f * (to_ankle * ahead), under, under + 0.43f * (to_ankle * ahead)};
    foot.clearance = toe.y() - kSoleBelowBall * leg_;
    foot.left = to_ankle * (faces * Vec3::UnitX());
    foot.mixed = {ankle.translation, ankle.rotation.normalized()};
    target.add(foot.node, "translation", foot.mixed.translation)
        .add(foot.node, "rotation", foot.mixed.rotation)
        .add(foot.node, "down", foot.down)
        .add(foot.node, "clearance", foot.clearance)
        .set_parent(foot.node, names_[foot.leg.end]);
  }
}

void FootPlanter::prepare(Animation& animation) const {
  for (const PlantedFoot& foot : feet_) prepare(animation, foot);
}

void FootPlanter::prepare(Animation& animation, const PlantedFoot& foot) const {
  const AnyCurve* bent = animation.find(names_[foot.leg.upper], "rotation");
  if (bent == nullptr) bent = animation.find(names_[foot.leg.middle], "rotation");
  if (bent == nullptr) return;
  const Extrapolation beyond = bent->holds_ends() ? Extrapolation::Constant : Extrapolation::Repeat;
  const double from = animation.from(), length = animation.to() - from;
  const int steps = static_cast<int>(std::min(std::ceil(length * kPlantKeyRate - 1e-3), kMostPlantKeys));
  const double rate = steps > 0 ? steps / length : 1;

  std::vector<Vec3> places;
  std::vector<Sole> soles;
  std::vector<Quat> rotations;
  std::vector<float> heights;
  for (int key = 0; key <= steps; ++key) {
    const double time = from + key / rate;
    Transform ankle;
    for (int joint = foot.leg.end; joint >= 0; joint = skeleton_.parent(joint)) {
      const Transform& rest = skeleton_[joint].rest;
      ankle = Transform{animated_value(animation, names_[joint], "translation", time, rest.translation),
                        animated_value(animation, names_[joint], "rotation", time, rest.rotation).normalized(),
                        animated_value(animation, names_[joint], "scale", time, rest.scale)} *
              ankle;
    }
    places.push_back(ankle.translation);
    rotations.push_back(ankle.rotation);
    const Transform world = ground_at(animation, time) * Transform{ankle.translation, ankle.rotation};
    const int toe = std::max(foot.leg.toe, 0);
    soles.push_back(
        sole_of(foot, world, animated_value(animation, names_[toe], "rotation", time, skeleton_[toe].rest.rotation)));
    heights.push_back(soles.back()[lowest_point(soles.back())].y());
  }

  const float floor = std::ranges::min(heights);
  std::vector<float> down;
  for (int key = 0; key <= steps; ++key) {
    const int other = key > 0 ? key - 1 : std::min(1, steps);
    float moved = INFINITY;
    for (std::size_t point = 0; point < soles[key].size(); ++point)
      moved = std::min(moved, (soles[key][point] - soles[other][point]).norm());
    down.push_back(moved * rate < kFastestPlanted * leg_ && heights[key] < floor + kHighestPlanted * leg_ ? 1 : 0);
  }
  const auto add = [&]<class T>(const char* property, std::vector<T> values) {
    animation.add(foot.node, property, Curve<T>::sampled(from, rate, std::move(values)).extrapolate(beyond, beyond));
  };
  add("translation", std::move(places));
  add("rotation", std::move(rotations));
  add("clearance", cleared_heights(std::move(heights), down, rate, kSwingClearance * leg_));
  add("down", std::move(down));
}

FootPlanter::Sole FootPlanter::sole_of(const PlantedFoot& foot, const Transform& ankle, const Quat& toe) const {
  const bool bends = foot.leg.toe >= 0 && skeleton_.parent(foot.leg.toe) == foot.leg.end;
  const Quat bend = bends ? (toe * skeleton_[foot.leg.toe].rest.rotation.conjugate()).normalized() : Quat::Identity();
  const auto on_toes = [&](const Vec3& point) { return ankle * Vec3(foot.ball + bend * (point - foot.ball)); };
  return {ankle * foot.sole[0], on_toes(foot.sole[1]), on_toes(foot.sole[2])};
}

FootPlanter::Hold FootPlanter::follow(const PlantedFoot& foot, Transform animated, const Quat& toe,
                                      float seconds) const {
  // The foot rolls about its lowest point.
  const Sole sole = sole_of(foot, animated, toe);
  const std::size_t pivot = lowest_point(sole);
  animated.translation.y() += std::clamp(foot.clearance - sole[pivot].y(), 0.0f, 2 * kSwingClearance * leg_);
  Hold hold{.ankle = animated};
  // A character that is put somewhere else takes its feet along.
  if (foot.held && (foot.held->ankle.translation - animated.translation).norm() < 2 * kFurthestHeld * leg_) {
    const Hold& held = *foot.held;
    const auto heading = [&](const Transform& ankle) { return heading_of(on_ground(ankle.rotation * foot.left)); };
    const bool is_down = foot.down > 0.5f;
    hold.aloft = is_down ? 0 : held.aloft + seconds;
    const float left = is_down ? 1 : std::exp(-kCatchingUp * (square(hold.aloft) - square(held.aloft)) / 2);
    hold.turn = is_down ? std::clamp(wrap_angle(heading(held.ankle) - heading(animated)), -kMostTwisted, kMostTwisted)
                        : held.turn * left;
    hold.ankle.rotation = heading_rotation(hold.turn) * animated.rotation;
    const Vec2 slip = on_ground(held.sole[pivot] - sole_of(foot, hold.ankle, toe)[pivot]);
    hold.shift = is_down ? no_longer_than(slip, kFurthestHeld * leg_) : Vec2(held.shift * left);
    hold.ankle.translation += from_ground(hold.shift);
  }
  hold.sole = sole_of(foot, hold.ankle, toe);
  return hold;
}

void FootPlanter::lower_hips(std::span<Transform> pose) const {
  float sink = 0;
  for (const PlantedFoot& foot : feet_) {
    const auto at = [&](int joint) { return world_transform(skeleton_, pose, joint).translation; };
    const Vec3 hip = at(foot.leg.upper), knee = at(foot.leg.middle), ankle = at(foot.leg.end);
    const float longest = std::max(0.997f * ((knee - hip).norm() + (ankle - knee).norm()), (ankle - hip).norm());
    const Vec3 gap = hip - foot.next->ankle.translation;
    if (gap.norm() > longest)
      sink = std::max(sink, gap.y() - std::sqrt(std::max(square(longest) - on_ground(gap).squaredNorm(), 0.0f)));
  }
  const Transform parent = world_transform(skeleton_, pose, skeleton_.parent(hips_));
  pose[hips_].translation -=
      (parent.rotation.conjugate() * Vec3(0, std::min(sink, kDeepestSink * leg_), 0)).cwiseQuotient(parent.scale);
}

void FootPlanter::plant(std::span<Transform> pose, const GroundMove& placement, double seconds) {
  detail::require_pose_size(skeleton_, pose.size());
  const Transform ground = placement.transform();
  for (PlantedFoot& foot : feet_)
    foot.next = follow(foot, ground * Transform{foot.mixed.translation, foot.mixed.rotation.normalized()},
                       pose[std::max(foot.leg.toe, 0)].rotation, static_cast<float>(seconds));
  lower_hips(pose);
  for (const PlantedFoot& foot : feet_) {
    const Transform& ankle = foot.next->ankle;
    reach(skeleton_, pose, foot.leg, ankle.translation, (ankle.rotation * foot.left).cross(Vec3::UnitY()));
    set_world_rotation(skeleton_, pose, foot.leg.end, ankle.rotation);
  }
}

void FootPlanter::commit() {
  for (PlantedFoot& foot : feet_) foot.held = foot.next;
}

void FootPlanter::release() {
  for (PlantedFoot& foot : feet_) foot.held = foot.next = std::nullopt;
}

}  // namespace gambol
