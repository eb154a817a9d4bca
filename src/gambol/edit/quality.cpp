#include "gambol/edit/quality.h"

#include <fmt/core.h>

#include <numeric>

#include "gambol/edit/detail/in_place.h"
#include "gambol/edit/detail/signal.h"

namespace gambol {
namespace {

constexpr double kRate = 30;
constexpr float kLeastClimb = 0.07f;  // Metres between the lowest plant and the highest.
constexpr float kThickestSole = 0.12f;

/// A limit that is `walking` up to 2 m/s and `running` from 3, where a foot is down for only a few frames.
float by_pace(float pace, float walking, float running) {
  return std::lerp(walking, running, std::clamp(pace - 2, 0.0f, 1.0f));
}

void list_foot_faults(const Footing& footing, float size, double start, std::vector<std::string>& faults) {
  const float pace = footing.pace / size;
  if (footing.planted > by_pace(pace, 0.01f, 0.025f) * size || footing.slip > by_pace(pace, 0.08f, 0.2f) * size)
    faults.push_back(fmt::format("feet slide: {:.1f} cm/s when planted and {:.1f} on average, worst at {:.2f} s{}",
                                 100 * footing.planted, 100 * footing.slip, start + footing.worst_slip_frame / kRate,
                                 detail::is_in_place(footing, size)
                                     ? "; it is played in place, and is right if a game moves it at that speed"
                                     : ""));
  if (std::isinf(footing.hover))
    faults.push_back(
        fmt::format("a foot stands where there is no ground at {:.2f} s", start + footing.hover_frame / kRate));
  else if (footing.hover > 0.03f * size)
    faults.push_back(fmt::format("a planted foot hovers {:.1f} cm over the ground at {:.2f} s", 100 * footing.hover,
                                 start + footing.hover_frame / kRate));
  if (footing.lowest < -0.01f * size && !footing.floor_guessed)
    faults.push_back(fmt::format("a foot sinks {:.1f} cm under the floor at {:.2f} s", -100 * footing.lowest,
                                 start + footing.lowest_frame / kRate));
}

void list_pops(const Skeleton& skeleton, const std::vector<Pop>& pops, double start, std::vector<std::string>& faults) {
  for (const bool glitch : {true, false}) {
    std::vector<Pop> kind;
    std::ranges::copy_if(pops, std::back_inserter(kind), [&](const Pop& pop) { return pop.glitch == glitch; });
    if (kind.empty()) continue;
    const Pop worst = std::ranges::max(kind, {}, &Pop::metres);
    faults.push_back(fmt::format("{} {}{}; at {:.2f} s {} jumps {:.1f} cm and {:.0f} degrees", kind.size(),
                                 glitch ? "glitched frame" : "pop", kind.size() == 1 ? "" : "s",
                                 start + worst.frame / kRate, skeleton[worst.joint].name, 100 * worst.metres,
                                 worst.degrees));
  }
}

/// The figure with the joints above it and no others, so that checking a crowd takes time linear in its size.
std::vector<int> joints_of_figure(const Skeleton& skeleton, const Body& body) {
  std::vector<int> kept;
  for (int joint = skeleton.parent(body.hips); joint >= 0; joint = skeleton.parent(joint))
    kept.insert(kept.begin(), joint);
  kept.push_back(body.hips);
  for (std::size_t next = kept.size() - 1; next < kept.size(); ++next)
    for (const int child : skeleton.children(kept[next])) kept.push_back(child);
  return kept;
}

Performance sample_figure(const Skeleton& skeleton, const Body& body, std::span<const int> kept, const Clip& clip,
                          double from, double to) {
  std::vector<int> renumbered(skeleton.size(), -1);
  std::vector<Joint> joints;
  Clip own;
  for (const int joint : kept) {
    renumbered[joint] = static_cast<int>(joints.size());
    joints.push_back(skeleton[joint]);
    if (joints.back().parent >= 0) joints.back().parent = renumbered[joints.back().parent];
    own.tracks.push_back(joint < std::ssize(clip.tracks) ? clip.tracks[joint] : Track());
  }
  Figure figure(Skeleton(std::move(joints)), renumbered_body(body, renumbered));
  // An agent that has ended holds its last pose, which is no part of its motion.
  Frames frames = sample_frames(figure.skeleton, own, kRate, from, std::min(to, own.end()));
  return {std::move(figure), std::move(frames)};
}

float extent_of(const Skeleton& skeleton) {
  Eigen::AlignedBox3f box(Vec3::Zero());
  for (const Transform& joint : to_world(skeleton, skeleton.rest_pose())) box.extend(joint.translation);
  return box.diagonal().norm();
}

using Heights = std::array<std::vector<float>, kFootPoints>;

/// Infinite over a hole. A foot that is well inside a step counts as under it.
Heights heights_over(const FootPaths& feet, const FloorBelow& floor) {
  Heights heights;
  for (int point = 0; point < kFootPoints; ++point) {
    heights[point].reserve(feet.frames());
    for (const Vec3& place : feet.points[point])
      heights[point].push_back(place.y() -
                               (floor ? floor(place + Vec3(0, 0.4f * feet.size, 0)).value_or(-INFINITY) : 0));
  }
  return heights;
}

std::vector<Plant> bearing_plants(const FootPaths& feet) {
  std::vector<Plant> plants = find_plants(feet, find_contacts(feet));
  std::erase_if(plants, [](const Plant& plant) { return !plant.bears; });
  return plants;
}

bool climbs(const FootPaths& feet, std::span<const Plant> plants) {
  if (plants.empty()) return false;
  const auto level = [&](const Plant& plant) { return plant.level(feet, {}); };
  const auto [lowest, highest] = std::ranges::minmax(plants, {}, level);
  return level(highest) - level(lowest) > kLeastClimb * feet.size;
}

/// How far each point is from where it rests in its foot's nearest plant, either way.
Heights heights_from_plants(const FootPaths& feet, std::span<const Plant> plants) {
  Heights heights;
  for (int point = 0; point < kFootPoints; ++point) {
    const std::vector<Vec3>& path = feet.points[point];
    heights[point].assign(feet.frames(), INFINITY);
    int from = 0;
    for (const Plant& plant : plants) {
      if (plant.side != point / 2) continue;
      for (int frame = from; frame < feet.frames(); ++frame) {
        if (frame >= plant.last + static_cast<int>(feet.fps)) break;
        heights[point][frame] = std::abs(path[frame].y() - path[plant.settled].y());
      }
      const auto next = std::ranges::find(&plant + 1, plants.data() + plants.size(), plant.side, &Plant::side);
      if (next != plants.data() + plants.size()) from = (plant.last + next->first) / 2;
    }
  }
  return heights;
}

void find_hover(const FootPaths& feet, const Heights& heights, Footing& footing) {
  const std::vector<Plant> plants = bearing_plants(feet);
  const auto gap = [&](const Plant& plant) {
    return std::min(heights[ankle_point(plant.side)][plant.settled], heights[toe_point(plant.side)][plant.settled]);
  };
  std::vector<float> gaps(plants.size());
  std::ranges::transform(plants, gaps.begin(), gap);
  const float usual = std::min(detail::percentile(gaps, 0.5f), kThickestSole * feet.size);
  for (const Plant& plant : plants)
    if (gap(plant) - usual > footing.hover) {
      footing.hover = gap(plant) - usual;
      footing.hover_frame = plant.settled;
    }
}

}  // namespace

Footing measure_footing(const FootPaths& feet, const FloorBelow& floor) {
  Heights heights = heights_over(feet, floor);
  Footing footing{.lowest = std::isfinite(heights[0][0]) ? heights[0][0] : feet.size};
  for (const std::vector<float>& own : heights)
    if (const auto lowest = std::ranges::min_element(own); *lowest < footing.lowest) {
      footing.lowest = *lowest;
      footing.lowest_frame = static_cast<int>(lowest - own.begin());
    }
  if (floor) {
    find_hover(feet, heights, footing);
  } else if (const std::vector<Plant> plants = bearing_plants(feet); climbs(feet, plants)) {
    heights = heights_from_plants(feet, plants);
    footing.floor_guessed = true;
  }
  std::array<float, kFootPoints> floors{};
  std::ranges::transform(heights, floors.begin(),
                         [](const std::vector<float>& own) { return detail::percentile(own, 0.05f); });
  std::vector<float> speeds;
  float worst = 0;
  for (int frame = 1; frame < feet.frames(); ++frame) {
    footing.pace +=
        on_ground(feet.hips[frame] - feet.hips[frame - 1]).norm() * feet.fps / static_cast<float>(feet.frames() - 1);
    float slowest = INFINITY;
    for (int point = 0; point < kFootPoints; ++point) {
      const Vec3 &before = feet.points[point][frame - 1], &now = feet.points[point][frame];
      if (std::max(heights[point][frame - 1], heights[point][frame]) < floors[point] + 0.025f * feet.size)
        slowest = std::min(slowest, on_ground(now - before).norm() * feet.fps);
    }
    if (std::isinf(slowest)) continue;
    speeds.push_back(slowest);
    footing.slip += slowest;
    if (slowest > worst) footing.worst_slip_frame = frame;
    worst = std::max(worst, slowest);
  }
  if (speeds.empty()) return footing;
  footing.slip /= static_cast<float>(speeds.size());
  footing.support = static_cast<float>(speeds.size()) / static_cast<float>(feet.frames() - 1);
  footing.planted = detail::percentile(speeds, 0.5f);
  return footing;
}

std::vector<std::vector<float>> landmark_accelerations(const Figure& figure, const Frames& frames) {
  std::vector<std::vector<float>> accelerations;
  for (const int joint : landmark_joints(figure.body)) {
    const std::vector<Vec3> path = joint_path(figure.skeleton, frames, joint);
    std::vector<float>& own = accelerations.emplace_back();
    for (std::size_t frame = 2; frame < path.size(); ++frame)
      own.push_back((path[frame] - 2 * path[frame - 1] + path[frame - 2]).norm() *
                    static_cast<float>(square(frames.fps())));
  }
  return accelerations;
}

std::vector<MotionReport> check_clip(const Skeleton& skeleton, const Clip& clip, const FloorBelow& floor) {
  const double start = clip.start(), end = clip.end();
  std::vector<MotionReport> reports;
  for (const Body& body : find_bodies(skeleton)) {
    const std::vector<int> kept = joints_of_figure(skeleton, body);
    const auto [figure, frames] = sample_figure(skeleton, body, kept, clip, start, end);
    MotionReport report{figure.skeleton[0].name, measure_footing(trace_feet(figure, frames), floor),
                        find_pops(figure.skeleton, frames, landmark_joints(figure.body), figure.size)};
    list_foot_faults(*report.footing, figure.size, start, report.faults);
    list_pops(figure.skeleton, report.pops, start, report.faults);
    for (Pop& pop : report.pops) pop.joint = kept[pop.joint];
    reports.push_back(std::move(report));
  }
  if (!reports.empty() || skeleton.size() == 0) return reports;

  std::vector<int> joints(skeleton.size());
  std::iota(joints.begin(), joints.end(), 0);
  const float size = std::max(extent_of(skeleton) / 2, 0.1f);
  MotionReport report{.name = skeleton[0].name,
                      .pops = find_pops(skeleton, sample_frames(skeleton, clip, kRate), joints, size)};
  list_pops(skeleton, report.pops, start, report.faults);
  return {report};
}

}  // namespace gambol
