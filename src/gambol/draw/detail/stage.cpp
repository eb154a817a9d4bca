#include "gambol/draw/detail/stage.h"

namespace gambol::detail {

Picture Stage::shoot(const std::vector<Surface>& surfaces, const Camera& camera, const Picture* marks) const {
  std::vector<const Surface*> all;
  for (const auto* list : {&surfaces, &scenery_})
    for (const Surface& surface : *list) all.push_back(&surface);
  return render(all, camera, studio_, marks);
}

void Stage::set_studio(float size, float lowest) {
  for (const Surface& surface : scenery_) lowest = std::min(lowest, surface.bounds.min().y());
  // The floor is y = 0 unless the file plainly takes no notice of it.
  studio_ = {.floor = lowest < -0.15f * size || lowest > size ? lowest : 0,
             .grid = std::pow(10.0f, std::round(std::log10(size / 1.5f))),
             .size = size};
}

std::vector<Vec3> Stage::outward_directions() {
  constexpr int kHeadings = 16;
  std::vector<Vec3> directions;
  for (int heading = 0; heading < kHeadings; ++heading)
    for (const float rise : {-3.0f, 0.0f, 3.0f})
      directions.push_back(from_ground(direction_of(2 * kPi * heading / kHeadings), rise));
  return directions;
}

void Stage::thin_out(std::vector<Vec3>& outline) {
  constexpr std::size_t kMost = 2000;
  if (outline.size() <= kMost) return;
  std::vector<Vec3> kept = outward_directions();
  for (Vec3& direction : kept)
    direction = std::ranges::max(outline, {}, [&](const Vec3& point) { return point.dot(direction); });
  outline = std::move(kept);
}

}  // namespace gambol::detail
