#include "gambol/edit/clean.h"

#include "gambol/edit/detail/grounding.h"
#include "gambol/edit/detail/whole_clip.h"
#include "gambol/edit/trim.h"

namespace gambol {

Clip clean_feet(const Skeleton& skeleton, const Clip& clip) {
  std::vector<Body> bodies = find_bodies(skeleton);
  if (bodies.empty()) bodies = {require_body(skeleton)};
  Frames frames = detail::every_frame(skeleton, without_calibration_pose(skeleton, clip));
  for (const Body& body : bodies) {
    const Figure figure(skeleton, body);
    frames = detail::edit_keeping_cycle(figure, frames, [&](Frames all) {
      detail::clean_feet(figure, all);
      return all;
    });
  }
  return detail::with_frames(skeleton, clip, frames);
}

}  // namespace gambol
