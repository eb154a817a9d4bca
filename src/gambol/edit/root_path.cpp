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

void add_root_motion(const Figure& figure, Frames& frames, const RootPath& path, std::span<const float> lean,
                     std::span<const float> height) {
  for (int frame = 0; frame < frames.size(); ++frame)
    carry_to_root(figure, frames[frame], path[frame], lean.empty() ? 0 : lean[frame],
                  height.empty() ? 0 : height[frame]);
}

}  // namespace gambol
