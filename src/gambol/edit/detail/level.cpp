#include "gambol/edit/detail/level.h"

#include "gambol/edit/detail/signal.h"

namespace gambol::detail {
namespace {

constexpr float kSteepestTilt = 0.08f;  // Rise over run. More is a ramp and no calibration error.
constexpr float kRoughest = 0.07f;      // Metres between a plant and the plane. More is a step.

/// One point per plant of a toe, or per half second of a long one.
std::vector<Vec3> plants_of(const FootPaths& feet, std::span<const Planted> contacts) {
  const int longest = std::max(1, static_cast<int>(feet.fps / 2));
  std::vector<Vec3> plants;
  for (const int point : {toe_point(kLeft), toe_point(kRight)})
    for (const Run& run : runs_of(feet.frames(), [&](int frame) { return contacts[frame].point(point); }))
      for (int first = run.first; first < run.last; first += longest) {
        // A scrap at the end of a plant is the toe leaving the floor.
        if (first > run.first && run.last - first < longest / 2) break;
        std::vector<Vec3> part(&feet.points[point][first],
                               &feet.points[point][std::min(first + longest, run.last) - 1] + 1);
        std::ranges::sort(part, {}, [](const Vec3& place) { return place.y(); });
        plants.push_back(part[part.size() / 3]);
      }
  return plants;
}

}  // namespace

Floor find_floor(const FootPaths& feet, std::span<const Planted> contacts, float toe_height) {
  std::vector<Vec3> plants = plants_of(feet, contacts);
  if (plants.empty()) {
    std::vector<Vec3> toes = feet.points[toe_point(kLeft)];
    toes.insert(toes.end(), feet.points[toe_point(kRight)].begin(), feet.points[toe_point(kRight)].end());
    plants = {std::ranges::min(toes, {}, [](const Vec3& place) { return place.y(); })};
  }
  Vec3 centre = Vec3::Zero();
  for (const Vec3& plant : plants) centre += plant / static_cast<float>(plants.size());
  const auto terms = [&](const Vec3& plant) { return Vec3(plant.x() - centre.x(), plant.z() - centre.z(), 1); };

  Vec3 plane(0, 0, centre.y());  // Slopes along x and z, and the height at the centre.
  std::vector<float> misses(plants.size());
  for (int round = 0; round < 6; ++round) {
    // Plants along one line say nothing of the slope across it, so slopes are drawn towards none.
    Mat3 normal = Vec3(0.5f * square(feet.size), 0.5f * square(feet.size), 0).asDiagonal();
    Vec3 right = Vec3::Zero();
    for (std::size_t index = 0; index < plants.size(); ++index) {
      const float weight = 1 / (1 + square(misses[index] / (0.02f * feet.size)));
      normal += weight * terms(plants[index]) * terms(plants[index]).transpose();
      right += weight * terms(plants[index]) * plants[index].y();
    }
    plane = normal.inverse() * right;
    for (std::size_t index = 0; index < plants.size(); ++index)
      misses[index] = std::abs(plants[index].y() - plane.dot(terms(plants[index])));
  }

  const float slope = plane.head<2>().norm();
  if (slope > kSteepestTilt || percentile(misses, 0.85f) > kRoughest * feet.size) {
    std::vector<float> heights(plants.size());
    std::ranges::transform(plants, heights.begin(), [](const Vec3& plant) { return plant.y(); });
    return {.to_level = {Vec3(0, toe_height - percentile(heights, 0.1f), 0)}, .climbs = true};
  }
  const Quat upright = rotation_between(Vec3(-plane.x(), 1, -plane.y()), Vec3::UnitY());
  const Vec3 pivot(centre.x(), plane.z(), centre.z());
  return {{from_ground(on_ground(pivot), toe_height) - upright * pivot, upright}, degrees(std::atan(slope))};
}

}  // namespace gambol::detail
