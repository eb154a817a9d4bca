#include "gambol/edit/root_path.h"

#include "gambol/edit/detail/signal.h"

namespace gambol {

RootPath remove_root_motion(const Figure& figure, Frames& frames) {
  constexpr float kSwaySeconds = 0.2f;
  const std::vector<Vec3> hips = joint_path(figure.skeleton, frames, figure.body.hips);
  std::vector<float> facings(frames.size());
  for (int frame = 0; frame < frames.size(); ++frame)
    facings[frame] = facing(figure.skeleton, figure.body, frames[frame]);
  detail::unwrap(facings);
  // Level ends: a trend through an end would follow the sway there, and clips are joined near their ends.
  const auto headings = detail::blurred(facings, kSwaySeconds * static_cast<float>(frames.fps()));
  RootPath path(frames.size());
  for (int frame = 0; frame < frames.size(); ++frame) {
    path[frame] = {on_ground(hips[frame]), headings[frame]};
    move_hips(figure, frames[frame], path[frame].transform().inverse());
  }
  return path;
}

void add_root_motion(const Figure& figure, Frames& frames, const RootPath& path, std::span<const float> lean) {
  for (int frame = 0; frame < frames.size(); ++frame) {
    Transform motion = path[frame].transform();
    if (!lean.empty() && lean[frame] != 0) {
      // The hips stay over the root and sink, so that the feet swing out along the floor.
      const Vec3 hips = world_transform(figure.skeleton, frames[frame], figure.body.hips).translation;
      const Quat bank = rotation_about(Vec3::UnitZ(), -lean[frame]);
      motion = motion * Transform{from_ground(on_ground(hips), hips.y() * std::cos(lean[frame])) - bank * hips, bank};
    }
    move_hips(figure, frames[frame], motion);
  }
}

}  // namespace gambol
