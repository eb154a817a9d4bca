#include "gambol/edit/detail/grounding.h"

#include "gambol/edit/detail/anatomy.h"
#include "gambol/edit/detail/level.h"
#include "gambol/edit/detail/signal.h"
#include "gambol/edit/foot_lock.h"

namespace gambol::detail {
namespace {

/// How high the lower point of the lower foot is over where it would be planted.
float clearance(const FootPaths& feet, const SoleHeights& soles, const Grounding& ground, int frame) {
  float least = INFINITY;
  for (int point = 0; point < kFootPoints; ++point)
    least = std::min(least, ground.height_of(feet.points[point][frame]) - soles.of(point));
  return least;
}

std::vector<float> clearances(const FootPaths& feet, const SoleHeights& soles, const Grounding& ground) {
  std::vector<float> all(feet.frames());
  for (int frame = 0; frame < feet.frames(); ++frame) all[frame] = clearance(feet, soles, ground, frame);
  return all;
}

Vec2 belt_of(const FootPaths& feet, const SoleHeights& soles) {
  for (const Vec3& hips : feet.hips)
    if (on_ground(hips - feet.hips.front()).norm() > 0.35f * feet.size) return Vec2::Zero();
  const std::vector<float> heights = clearances(feet, soles, {});
  const float ceiling = percentile(heights, 0.1f) + 0.02f * feet.size;
  std::vector<float> along_x, along_z;
  for (int frame = 1; frame < feet.frames(); ++frame)
    for (int point = 0; point < kFootPoints; ++point) {
      const Vec3 &before = feet.points[point][frame - 1], &now = feet.points[point][frame];
      if (std::max(before.y(), now.y()) - soles.of(point) > ceiling) continue;
      along_x.push_back((before.x() - now.x()) * feet.fps);
      along_z.push_back((before.z() - now.z()) * feet.fps);
    }
  const Vec2 belt(percentile(along_x, 0.5f), percentile(along_z, 0.5f));
  return belt.norm() > 0.2f * feet.size ? belt : Vec2::Zero();
}

/// A point that is slow but well off the floor is landing or leaving. Holding it down would jerk the leg.
void release_lifting_points(const FootPaths& feet, std::vector<Planted>& contacts) {
  const int near = std::max(1, static_cast<int>(std::lround(0.1f * feet.fps)));
  for (int point = 0; point < kFootPoints; ++point)
    for (const Run& run : runs_of(feet.frames(), [&](int frame) { return contacts[frame].point(point); }))
      for (int frame = run.first; frame < run.last; ++frame) {
        if (frame >= run.first + near && frame < run.last - near) continue;
        float lowest = INFINITY;
        for (int other = std::max(frame - near, run.first); other <= std::min(frame + near, run.last - 1); ++other)
          lowest = std::min(lowest, feet.points[point][other].y());
        if (feet.points[point][frame].y() > lowest + 0.015f * feet.size) contacts[frame].set(point, false);
      }
}

void level_known(const FootPaths& feet, const SoleHeights& soles, Grounding& ground) {
  std::vector<float> planted;
  for (int frame = 0; frame < feet.frames(); ++frame)
    if (ground.contacts[frame].any()) planted.push_back(clearance(feet, soles, ground, frame));
  const float usual = percentile(planted, 0.5f);
  ground.flat =
      percentile(planted, 0.95f) - percentile(planted, 0.05f) < 0.04f * feet.size && std::abs(usual) < 0.1f * feet.size;
  if (ground.flat) ground.to_level.translation.y() = -usual;
}

void level_unknown(const FootPaths& feet, const SoleHeights& soles, Grounding& ground) {
  // The toes of someone who lies down are still, but show nothing of the floor.
  std::vector<Planted> standing = ground.contacts;
  for (int frame = 0; frame < feet.frames(); ++frame)
    for (const int side : {kLeft, kRight}) {
      const Vec3 &ankle = feet.points[ankle_point(side)][frame], &toe = feet.points[toe_point(side)][frame];
      standing[frame].set(ankle_point(side), false);
      if (toe.y() - ankle.y() > 0.02f * feet.size || feet.hips[frame].y() - ankle.y() < 0.25f * feet.size)
        standing[frame].set(toe_point(side), false);
    }
  if (std::ranges::count_if(standing, &Planted::any) * 8 >= feet.frames()) {
    const Floor floor = find_floor(feet, standing, soles.toe);
    ground.flat = !floor.climbs;
    if (ground.flat || std::abs(floor.to_level.translation.y()) < 0.12f * feet.size) ground.to_level = floor.to_level;
  } else if (const float lowest = percentile(clearances(feet, soles, ground), 0.02f); lowest < -0.5f * feet.size) {
    ground.to_level.translation.y() = -lowest;  // The hips, and not the floor, are at the origin.
  }
}

}  // namespace

Grounding find_grounding(FootPaths feet, const SoleHeights& soles, std::span<const Planted> contacts) {
  Grounding ground{{contacts.begin(), contacts.end()}};
  if (!contacts.empty()) {
    if (std::ssize(contacts) != feet.frames())
      throw Error("contacts and frames differ in number", "give one entry of contacts per frame");
    level_known(feet, soles, ground);
    return ground;
  }
  ground.belt = belt_of(feet, soles);
  for (int frame = 0; frame < feet.frames(); ++frame) {
    const Vec3 run = from_ground(ground.belt) * static_cast<float>(frame) / feet.fps;
    feet.hips[frame] += run;
    for (std::vector<Vec3>& path : feet.points) path[frame] += run;
  }
  ground.contacts = find_contacts(feet);
  release_lifting_points(feet, ground.contacts);
  level_unknown(feet, soles, ground);
  // A plane fitted along the belt means nothing over the one spot where the figure is.
  if (!ground.belt.isZero()) {
    const Vec3& middle = feet.hips[feet.frames() / 2];
    ground.to_level = {Vec3(0, ground.height_of(middle) - middle.y(), 0)};
  }
  return ground;
}

void plant_feet(const Figure& figure, Frames& frames, const Grounding& ground, SoleHeights soles, float scale) {
  if (std::ranges::none_of(ground.contacts, &Planted::any)) return;
  if (!ground.flat) {  // A floor far below leaves every height alone.
    const std::vector<Vec3> hips = joint_path(figure.skeleton, frames, figure.body.hips);
    const float deep = std::ranges::min(hips, {}, [](const Vec3& place) { return place.y(); }).y() - 3 * figure.size;
    soles = {deep + soles.ankle, deep + soles.toe};
  }
  const auto run_belt = [&](float speed) {
    for (int frame = 0; frame < frames.size() && !ground.belt.isZero(); ++frame)
      move_hips(figure, frames[frame], {from_ground(ground.belt) * static_cast<float>(speed * frame / frames.fps())});
  };
  run_belt(scale);
  lock_feet(figure, frames, ground.contacts, soles);
  run_belt(-scale);
}

void clean_feet(const Figure& figure, Frames& frames) {
  const SoleHeights soles = Anatomy(figure, figure.skeleton.rest_pose(), frames).soles;
  const FootPaths feet = trace_feet(figure, frames);
  const Grounding ground = find_grounding(feet, soles);
  for (int frame = 0; frame < frames.size(); ++frame)
    move_hips(figure, frames[frame], {Vec3(0, ground.height_of(feet.hips[frame]) - feet.hips[frame].y(), 0)});
  plant_feet(figure, frames, ground, soles);
}

}  // namespace gambol::detail
