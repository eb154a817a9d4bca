#include "gambol/play/clip_animation.h"

#include <fmt/core.h>

#include "gambol/play/character_target.h"
#include "gambol/play/detail/walker.h"

namespace gambol {

Animation clip_animation(const Skeleton& skeleton, const Clip& clip, const ClipOptions& options) try {
  if (skeleton.size() == 0 || std::ssize(clip.tracks) > skeleton.size())
    throw Error(fmt::format("it has {} tracks, but the skeleton has {} joints", clip.tracks.size(), skeleton.size()),
                "give it the skeleton that it was made for");
  const detail::Walker walker = detail::find_walker(skeleton, clip, options);
  // A length that is read off a listing may be rounded up by a little.
  const double slack = std::max(1 / clip.fps, 0.01);
  if (!(walker.from >= std::min(clip.start(), 0.0) - slack && walker.from <= walker.to &&
        walker.to <= clip.end() + slack))
    throw Error(fmt::format("{:g} s to {:g} s is not a stretch of it", walker.from, walker.to),
                fmt::format("it runs from {:g} s to {:g} s", clip.start(), clip.end()));

  Animation animation;
  animation.set_range(walker.from, walker.to);
  const std::vector<std::string> names = node_names(skeleton);
  for (std::size_t joint = 0; joint < clip.tracks.size(); ++joint) {
    const auto add = [&](const char* property, const auto& curve) {
      if (!curve.empty()) animation.add(names[joint], property, curve);
    };
    add("translation", clip.tracks[joint].translation);
    add("rotation", clip.tracks[joint].rotation);
    add("scale", clip.tracks[joint].scale);
    add("weights", clip.tracks[joint].weights);
  }
  detail::extract_root_motion(walker, options.root_motion, names[walker.root], animation);
  animation.set_markers(detail::find_footfalls(walker));
  for (const Label& label : clip.labels) animation.add_marker(label.name, label.from);
  return animation;
} catch (const Error& error) {
  throw error.within({.place = fmt::format("clip \"{}\"", clip.name)});
}

}  // namespace gambol
