#include "gambol/starter/detail/legs.h"

namespace gambol::detail {
namespace {

constexpr float kStraightest = radians(4);

Quat foot_rotation(const Foot& foot) { return heading_rotation(foot.heading) * pitched(-foot.pitch); }

/// A leg as seen from its hip. Swings are drawn in these terms, so the knee can neither snap nor lock.
struct LegShape {
  float ahead;  ///< The angles of the line from hip to ankle.
  float aside;
  float knee;
  float ankle;  ///< Toes up from square to the shin.
};

LegShape shape_of(const Foot& foot, const Pelvis& pelvis, int side) {
  const Vec3 leg = heading_rotation(-pelvis.heading) * (foot.ankle - pelvis.socket(side));
  const float ahead = std::atan2(leg.z(), -leg.y()), knee = knee_bend(leg.norm());
  return {ahead, std::asin(leg.x() / leg.norm()), knee, foot.pitch - (ahead - knee / 2)};
}

/// Rises from 0 to 1 at `peak` and falls back, level at both ends.
float hump(float u, float peak) { return smoothstep(u < peak ? u / peak : (1 - u) / (1 - peak)); }

/// Like max(x, 0), with the corner rounded off within `width` of it.
float soft_ramp(float x, float width) { return x >= width ? x : x <= -width ? 0 : square(x + width) / (4 * width); }

/// Raises a foot that would scuff, and keeps its toes out of the floor.
void clear_floor(Foot& foot, float floor, float clearance, float u) {
  const float sine = std::sin(foot.pitch), cosine = std::cos(foot.pitch);
  const float heel = foot.ankle.y() - floor - kHeelBack * sine - kAnkleHeight * cosine;
  const float ball = foot.ankle.y() - floor + kBallAhead * sine - (kAnkleHeight - kBallHeight) * cosine - kBallHeight;
  const float wanted = clearance * smoothstep(u / 0.13f) * smoothstep((1 - u) / 0.3f);
  const float lift = soft_ramp(wanted - std::min(heel, ball), wanted);
  foot.ankle.y() += lift;
  const float tip_reach = std::hypot(kTipAhead, kBallHeight);
  const float droop = std::asin(std::min((ball + lift + kBallHeight - wanted / 2) / tip_reach, 1.0f)) -
                      std::atan2(kBallHeight, kTipAhead);
  foot.toe_bend = std::max(foot.toe_bend, -foot.pitch - droop);
}

/// What a swinging foot keeps above: it is past an edge early on the way down, and reaches one late on the way up.
float floor_under(const Footfall& from, const Footfall& to, float u) {
  return std::lerp(from.floor, to.floor, smoothstep(to.floor < from.floor ? (u - 0.15f) / 0.35f : (u - 0.5f) / 0.45f));
}

/// The leg's shape at each key of a swing's path, with the time since the foot left.
std::vector<std::pair<float, LegShape>> shapes_along(const Footfall& from, const Footfall& to, int side,
                                                     std::span<const Pelvis> pelvis) {
  std::vector<std::pair<float, LegShape>> shapes;
  for (const FootKey& key : to.swing.path) {
    const int ticks = tick_of(key.at * time_of(to.down - from.up));
    const Pelvis& hips = pelvis[from.up + ticks];
    const Foot foot{.ankle = from_ground(from.place + turned({-outwards(side) * key.inwards, key.ahead}, hips.heading),
                                         from.floor + key.up),
                    .pitch = radians(key.pitch)};
    LegShape& shape = shapes.emplace_back(time_of(ticks), shape_of(foot, hips, side)).second;
    shape.knee = std::max(shape.knee, 3 * kStraightest);
  }
  return shapes;
}

void swing_foot(const Footfall& from, const Footfall& to, int side, std::span<const Pelvis> pelvis,
                std::span<Foot> feet) {
  const auto shape = [&](int tick) { return shape_of(feet[tick], pelvis[tick], side); };
  const LegShape before = shape(from.up - 1), first = shape(from.up), last = shape(to.down), after = shape(to.down + 1);
  const float duration = time_of(to.down - from.up);
  const auto leaving = [&](float LegShape::* part) { return (first.*part - before.*part) * kTickRate; };
  const auto arriving = [&](float LegShape::* part) { return (after.*part - last.*part) * kTickRate; };
  const Swing& swing = to.swing;
  const auto path = shapes_along(from, to, side, pelvis);
  Spline ahead, aside;
  ahead.key(0, first.ahead, leaving(&LegShape::ahead));
  for (const LegKey& key : swing.keys) ahead.key(key.at * duration, radians(key.ahead));
  for (const auto& [time, passed] : path) ahead.key(time, passed.ahead);
  ahead.key(duration, last.ahead, arriving(&LegShape::ahead));
  aside.key(0, first.aside, leaving(&LegShape::aside));
  for (std::size_t key = 0; key < path.size(); ++key)
    if (swing.path[key].inwards != 0) aside.key(path[key].first, path[key].second.aside);
  aside.key(duration, last.aside, arriving(&LegShape::aside));

  // A hurried swing has no time for its full shape.
  const float fullness = std::min(1.0f, 240 * duration / swing.fold), folded = swing.fold_at * duration;
  // The knee straightens just before the strike, and is already giving way when it comes.
  constexpr float kGiving = 0.035f;
  const float giving = std::clamp(
      arriving(&LegShape::knee), 0.0f,
      2 * std::clamp(last.knee - kStraightest, 0.0f, std::max(radians(6), 0.55f * last.knee - radians(5))) / kGiving);
  const float bending = std::max(leaving(&LegShape::knee), -6 * std::max(first.knee - kStraightest, 0.0f) / folded);
  Spline knee;
  knee.key(0, first.knee, bending);
  for (const LegKey& key : swing.keys) knee.key(key.at * duration, radians(key.knee));
  for (const auto& [time, passed] : path) knee.key(time, passed.knee);
  if (swing.keys.empty() && path.empty()) knee.key(folded, std::max(radians(swing.fold) * fullness, first.knee), 0);
  knee.key(duration - kGiving, last.knee - giving * kGiving / 2, 0).key(duration, last.knee, giving);

  const auto gentle = [](float rate, float span) { return std::clamp(rate, -radians(60) / span, radians(60) / span); };
  Spline ankle;
  ankle.key(0, first.ankle, gentle(leaving(&LegShape::ankle), duration / 2));
  for (const auto& [time, passed] : path) ankle.key(time, passed.ankle);
  if (path.empty()) ankle.key(0.55f * duration, -radians(swing.point));
  ankle.key(duration, last.ankle, gentle(arriving(&LegShape::ankle), duration));

  for (int tick = from.up + 1; tick < to.down; ++tick) {
    const float time = time_of(tick - from.up), u = time / duration, bend = knee.at(time);
    const float forward =
        ahead.at(time) + fullness * radians(swing.reach * hump(u, 0.65f) - swing.trail * hump(u, 0.4f));
    const float sideways = aside.at(time) + outwards(side) * radians(1.5f) * hump(u, 0.5f);
    const Vec3 leg(std::sin(sideways), -std::cos(sideways) * std::cos(forward), std::cos(sideways) * std::sin(forward));
    // The foot turns with the body, and makes up the rest of its turn on the way.
    const float splay =
        std::lerp(from.heading - pelvis[from.up].heading, to.heading - pelvis[to.down].heading, smoothstep(u));
    const float heading =
        std::lerp(std::lerp(from.heading, to.heading, smoothstep(u)), pelvis[tick].heading + splay, hump(u, 0.5f));
    feet[tick] = {pelvis[tick].socket(side) + heading_rotation(pelvis[tick].heading) * (leg_span(bend) * leg), heading,
                  ankle.at(time) + forward - bend / 2,
                  feet[from.up].toe_bend * (1 - smoothstep(time / 0.13f)) +
                      feet[to.down].toe_bend * (1 - smoothstep((duration - time) / 0.1f))};
    clear_floor(feet[tick], floor_under(from, to, u), swing.clearance, u);
  }
}

}  // namespace

Foot planted_foot(const Footfall& footfall, const Spline& rock, int tick) {
  const float rocked = std::min(time_of(tick - footfall.down) / footfall.strike.duration, 1.0f);
  const float rising =
      std::min(footfall.push.duration, time_of(footfall.up - footfall.down) - footfall.strike.duration);
  const float risen = std::max(1 - time_of(footfall.up - tick) / rising, 0.0f);
  const float pitch = radians(rock.at(time_of(tick)) + footfall.strike.angle * std::pow(1 - rocked, 1.7f) -
                              footfall.push.angle * std::pow(risen, 2.3f));
  Foot foot{.heading = footfall.heading, .pitch = pitch, .toe_bend = std::max(-pitch, 0.0f)};
  const Vec3 pivot = pitch > 0 ? Vec3(0, 0, -kHeelBack) : Vec3(0, kBallHeight, kBallAhead);
  foot.ankle = from_ground(footfall.place, footfall.floor) + heading_rotation(foot.heading) * pivot +
               foot_rotation(foot) * (Vec3(0, kAnkleHeight, 0) - pivot);
  const float tipped = radians(footfall.push.tiptoe) * square(std::max(risen - 0.65f, 0.0f) / 0.35f);
  const Vec3 ball(0, kBallHeight, -kTipAhead);
  foot.ankle += heading_rotation(foot.heading) * (pitched(tipped) * ball - ball);
  foot.toe_bend -= tipped;
  return foot;
}

std::vector<Foot> move_foot(const Score& score, int side, std::span<const Pelvis> pelvis) {
  std::vector<Foot> feet(score.ticks());
  const std::vector<Footfall>& footfalls = score.footfalls(side);
  for (const Footfall& footfall : footfalls)
    for (int tick = std::max(footfall.down, 0); tick <= std::min(footfall.up, score.ticks() - 1); ++tick)
      feet[tick] = planted_foot(footfall, score.channels.sides[side].rock, tick);
  for (std::size_t next = 1; next < footfalls.size(); ++next)
    if (footfalls[next].down > score.first_tick() && footfalls[next - 1].up < score.last_tick())
      swing_foot(footfalls[next - 1], footfalls[next], side, pelvis, feet);
  return feet;
}

void pose_leg(int side, const Pelvis& pelvis, const Foot& foot, float knee_out, std::span<Transform> pose) {
  const Vec3 leg = foot.ankle - pelvis.socket(side), up = -leg.normalized();
  // The knee points between where the foot and the body do.
  const Vec3 left = heading_rotation(std::lerp(pelvis.heading, foot.heading, 0.65f)) * Vec3::UnitX();
  const Vec3 hinge = rotation_about(up, outwards(side) * knee_out) * (left - left.dot(up) * up).normalized();
  Mat3 axes;
  axes << hinge, up, hinge.cross(up);
  const float knee = knee_bend(leg.norm());
  const Quat thigh = Quat(axes) * pitched(-std::atan2(kShin * std::sin(knee), kThigh + kShin * std::cos(knee)));
  pose[sided(kUpperLeg, side)].rotation = pelvis.rotation.conjugate() * thigh;
  pose[sided(kLowerLeg, side)].rotation = pitched(knee);
  pose[sided(kFoot, side)].rotation = (thigh * pitched(knee)).conjugate() * foot_rotation(foot);
  pose[sided(kToe, side)].rotation = pitched(-foot.toe_bend);
}

}  // namespace gambol::detail
