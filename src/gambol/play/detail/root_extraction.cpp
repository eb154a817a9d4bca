#include "gambol/play/detail/walker.h"

namespace gambol::detail {
namespace {

constexpr float kFarInLegs = 0.5f;
constexpr float kTurnOnTheSpot = radians(30);
constexpr float kStraightAtEnds = radians(10);
constexpr float kStraightThroughout = radians(45);

struct RootKey {
  double time;
  Transform parent;  ///< In the world, as is `root`.
  Transform root;
  float heading;  ///< With whole turns counted.
};

/// The root's own keys and the stretch's ends. A curve that is not linear is followed on a grid as well.
std::vector<double> key_times(const Walker& walker) {
  constexpr double kGridRate = 120, kMostKeys = 1e6;
  std::vector<double> times{walker.from, walker.to};
  const auto add_keys = [&](const auto& curve) {
    for (std::size_t key = 0; key < curve.size(); ++key) times.push_back(curve.times()[key]);
    if (curve.empty() || (curve.interpolation() == Interpolation::Linear && curve.size() > 0)) return;
    const double length = curve.end() - curve.start(),
                 count = std::clamp(std::ceil(length * kGridRate), 1.0, kMostKeys);
    for (int key = 0; key <= count; ++key) times.push_back(curve.start() + length * key / count);
  };
  if (walker.root < std::ssize(walker.clip.tracks)) {
    add_keys(walker.clip.tracks[walker.root].translation);
    add_keys(walker.clip.tracks[walker.root].rotation);
  }
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end(), [](double a, double b) { return b - a < 1e-6; }), times.end());
  return times;
}

std::vector<RootKey> read_root(const Walker& walker) {
  std::vector<RootKey> keys;
  Pose pose(walker.skeleton.size());
  for (const double time : key_times(walker)) {
    sample_pose(walker.skeleton, walker.clip, time, pose);
    const Transform parent = world_transform(walker.skeleton, pose, walker.skeleton.parent(walker.root));
    const float last = keys.empty() ? 0 : keys.back().heading;
    keys.push_back({time, parent, parent * pose[walker.root], last + wrap_angle(walker.heading(pose) - last)});
  }
  return keys;
}

RootMotion choose_mode(const Walker& walker, std::span<const RootKey> keys) {
  if (!walker.body) return RootMotion::None;
  const Vec2 rest = on_ground(walker.rest_world[walker.root].translation);
  const float far = kFarInLegs * walker.size(), turn = std::abs(keys.back().heading - keys.front().heading);
  // A capture's hips are its top joint, and stand wherever the performer did. A rig is made to be played where it
  // rests.
  const bool captured = walker.skeleton.parent(walker.root) < 0;
  const Vec2 first = on_ground(keys.front().root.translation), last = on_ground(keys.back().root.translation);
  const bool astray = captured ? first.norm() > far || std::abs(keys.front().heading) > kStraightThroughout
                               : (first - rest).norm() > far;
  if (!astray && (last - first).norm() < far / 2 && std::abs(wrap_angle(turn)) < kTurnOnTheSpot)
    return RootMotion::None;
  const auto [least, most] = std::ranges::minmax(keys, {}, &RootKey::heading);
  return turn < kStraightAtEnds && most.heading - least.heading < kStraightThroughout ? RootMotion::Straight
                                                                                      : RootMotion::Full;
}

/// The mean heading, trued so that travel that is all but ahead, back or sideways is exactly so.
float straight_heading(const Walker& walker, std::span<const RootKey> keys) {
  double sum = 0;
  for (const RootKey& key : keys) sum += key.heading;
  const auto mean = static_cast<float>(sum / static_cast<double>(keys.size()));
  const Vec2 travel = on_ground(keys.back().root.translation - keys.front().root.translation);
  const float askew = std::remainder(heading_of(travel) - mean, kPi / 2);
  return travel.norm() > kFarInLegs * walker.size() && std::abs(askew) < radians(15) ? mean + askew : mean;
}

}  // namespace

void extract_root_motion(const Walker& walker, RootMotion mode, const std::string& node, Animation& animation) {
  if (mode == RootMotion::None || (mode == RootMotion::Auto && !walker.body)) return;
  const std::vector<RootKey> keys = read_root(walker);
  const std::span played(std::ranges::lower_bound(keys, walker.from - 1e-6, {}, &RootKey::time),
                         std::ranges::upper_bound(keys, walker.to + 1e-6, {}, &RootKey::time));
  if (mode == RootMotion::Auto) mode = choose_mode(walker, played);
  if (mode == RootMotion::None) return;
  const float straight = straight_heading(walker, played);

  std::vector<double> times;
  std::vector<Vec3> path, translations;
  std::vector<Quat> rotations;
  for (const RootKey& key : keys) {
    const Vec3& place = key.root.translation;
    const float heading = mode == RootMotion::Full ? key.heading : straight;
    const Transform to_parent = key.parent.inverse();
    times.push_back(key.time);
    path.emplace_back(place.x(), place.z(), heading);
    translations.push_back(to_parent * Vec3(0, place.y(), 0));
    rotations.push_back((to_parent.rotation * heading_rotation(-heading) * key.root.rotation).normalized());
  }
  const KeyTimes shared(std::move(times));
  animation.add(node, "translation", Curve<Vec3>(shared, std::move(translations)))
      .add(node, "rotation", Curve<Quat>(shared, std::move(rotations)))
      .set_root_track(RootTrack{node, Curve<Vec3>(shared, std::move(path))});
}

}  // namespace gambol::detail
