#include "gambol/edit/feet.h"

#include "gambol/edit/detail/signal.h"

namespace gambol {
namespace {

// Real feet creep as they bear weight, and more so in a run.
constexpr float kCreep = 0.25f;         // Metres per second.
constexpr float kCreepPerPace = 0.17f;  // Of the hips' speed.
constexpr float kLow = 0.06f;           // Metres above the lowest that a point gets nearby.
constexpr float kClimb = 0.05f;         // Metres.
constexpr float kLongStill = 0.3f;      // Seconds: far longer than the top of any jump.

/// The lowest that this kind of point gets, on either foot, within a second of `run`. On a climb the floor on one side
/// is well under that on the other, and only the higher one counts.
float floor_near(const FootPaths& feet, int point, const detail::Run& run) {
  const int reach = static_cast<int>(feet.fps);
  const auto lowest_in = [&](int first, int last) {
    float lowest = INFINITY;
    for (int frame = std::max(first, 0); frame < std::min(last, feet.frames()); ++frame)
      lowest = std::min({lowest, feet.points[point][frame].y(), feet.points[point ^ 2][frame].y()});
    return lowest;
  };
  const float before = lowest_in(run.first - reach, run.last), after = lowest_in(run.first, run.last + reach);
  const bool both_known = run.first >= reach / 2 && run.last + reach / 2 <= feet.frames();
  return both_known && std::abs(after - before) > kClimb * feet.size ? std::max(before, after)
                                                                     : std::min(before, after);
}

}  // namespace

FootPaths trace_feet(const Figure& figure, const Frames& frames) {
  const Skeleton& skeleton = figure.skeleton;
  FootPaths feet{.hips = joint_path(skeleton, frames, figure.body.hips),
                 .fps = static_cast<float>(frames.fps()),
                 .size = figure.size};
  for (const int side : {kLeft, kRight}) {
    const Leg& leg = figure.body.legs[side];
    for (int frame = 0; frame < frames.size(); ++frame) {
      const Transform ankle = world_transform(skeleton, frames[frame], leg.end);
      Vec3 toe = leg.toe < 0 ? skeleton[leg.end].tip.value_or(Vec3::Zero()) : Vec3::Zero();
      for (int joint = leg.toe; joint > leg.end; joint = skeleton.parent(joint)) toe = frames[frame][joint] * toe;
      feet.points[ankle_point(side)].push_back(ankle.translation);
      feet.points[toe_point(side)].push_back(ankle * toe);
    }
  }
  return feet;
}

std::vector<Planted> find_contacts(const FootPaths& feet) {
  std::vector<Planted> contacts(feet.frames());
  // Speeds are taken over a thirtieth of a second, so that a high rate adds no noise.
  const int stride = std::max(1, static_cast<int>(std::lround(feet.fps / 30)));
  const float per_second = feet.fps / static_cast<float>(stride);
  for (int point = 0; point < kFootPoints; ++point) {
    const std::vector<Vec3>& path = feet.points[point];
    const auto still = [&](int frame) {
      const Vec3 velocity = (path[frame + stride] - path[frame]) * per_second;
      const float pace = on_ground(feet.hips[frame + stride] - feet.hips[frame]).norm() * per_second;
      const float limit = kCreep * feet.size + kCreepPerPace * pace;
      return on_ground(velocity).norm() < limit && std::abs(velocity.y()) < 1.3f * limit;
    };
    for (const detail::Run& run : detail::runs_of(feet.frames() - stride, still)) {
      const bool long_still = static_cast<float>(run.size()) >= kLongStill * feet.fps;
      const float ceiling = floor_near(feet, point, run) + kLow * feet.size;
      for (int frame = run.first; frame < run.last + stride; ++frame)
        if (long_still || path[frame].y() < ceiling) contacts[frame].set(point);
    }
    // One twitch in the middle of a plant is noise, not a step.
    for (const detail::Run& gap :
         detail::runs_of(feet.frames(), [&](int frame) { return !contacts[frame].point(point); }))
      if (gap.first > 0 && gap.last < feet.frames() && gap.size() <= 2 * stride &&
          (path[gap.last] - path[gap.first - 1]).norm() < 0.04f * feet.size)
        for (int frame = gap.first; frame < gap.last; ++frame) contacts[frame].set(point);
  }
  return contacts;
}

SoleHeights find_sole_heights(const FootPaths& feet, std::span<const Planted> contacts) {
  const auto height_of = [&](int left_point, float share) {
    std::vector<float> planted, all;
    for (const int point : {left_point, left_point + 2})
      for (int frame = 0; frame < feet.frames(); ++frame)
        (contacts[frame].point(point) ? planted : all).push_back(feet.points[point][frame].y());
    return planted.empty() ? detail::percentile(all, 0.02f) : detail::percentile(planted, share);
  };
  // A planted ankle is often on its way up or down, and a planted toe seldom.
  return {height_of(ankle_point(kLeft), 0.25f), height_of(toe_point(kLeft), 0.4f)};
}

}  // namespace gambol
