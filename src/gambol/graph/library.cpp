#include "gambol/graph/library.h"

#include <utility>

#include "gambol/core/text.h"
#include "gambol/edit/detail/signal.h"
#include "gambol/edit/detail/stance.h"
#include "gambol/edit/mirror.h"
#include "gambol/edit/plants.h"
#include "gambol/edit/quality.h"
#include "gambol/edit/retarget.h"
#include "gambol/graph/detail/labelling.h"
#include "gambol/graph/detail/prepare.h"
#include "gambol/tasks/detail/parallel.h"

namespace gambol {
namespace detail {
namespace {

/// Whether one skeleton's rotations mean the same on the other: one hierarchy, with bones that point alike.
bool same_build(const Figure& a, const Figure& b) {
  return std::ranges::equal(a.skeleton.joints(), b.skeleton.joints(), [&](const Joint& one, const Joint& other) {
    const Vec3 &first = one.rest.translation, &second = other.rest.translation;
    const bool slight = one.parent < 0 || std::min(first.norm() / a.size, second.norm() / b.size) < 0.15f;
    const JointName name = parse_joint_name(one.name), other_name = parse_joint_name(other.name);
    return one.parent == other.parent && name.part == other_name.part && name.side == other_name.side &&
           (slight || first.normalized().dot(second.normalized()) > 0.8f);
  });
}

bool same_performer(const Figure& a, const Figure& b) {
  return std::ranges::equal(a.skeleton.joints(), b.skeleton.joints(), [&](const Joint& one, const Joint& other) {
    return one.parent == other.parent &&
           (one.parent < 0 || (one.rest.translation - other.rest.translation).norm() < 1e-3f * a.size);
  });
}

/// The clips of one skeleton, with one set of bone lengths.
struct Performer {
  Figure figure;
  std::vector<PreparedClip*> clips;
  int frames = 0;
};

std::vector<Performer> performers_of(std::vector<PreparedClip>& clips) {
  std::vector<Performer> performers;
  for (PreparedClip& clip : clips) {
    const Figure& figure = clip.performance.figure;
    const auto known =
        std::ranges::find_if(performers, [&](const Performer& one) { return same_performer(one.figure, figure); });
    Performer& performer = known != performers.end() ? *known : performers.emplace_back(Performer{figure});
    performer.clips.push_back(&clip);
    performer.frames += clip.clip.count;
  }
  return performers;
}

/// Some hundreds of frames, upright ones if there are any, in runs from across the performer's clips.
Frames typical_frames(const Performer& performer) {
  constexpr int kPiece = 2 * kLibraryRate, kPieces = 20;
  Frames typical(performer.figure.skeleton.size(), kLibraryRate);
  for (const float lowest_hips : {0.75f, -INFINITY}) {
    int seen = 0;
    for (const PreparedClip* clip : performer.clips)
      for (int frame = 0; frame < clip->clip.count; ++frame)
        if (seen++ / kPiece % (1 + performer.frames / (kPiece * kPieces)) == 0 &&
            clip->performance.frames[frame][0].translation.y() > lowest_hips * performer.figure.size)
          typical.push_back(clip->performance.frames[frame]);
    if (!typical.empty()) break;
  }
  return typical;
}

/// Rotations carry over as they are between skeletons of one build. Any other is retargeted.
void move_to_figure(const Performer& performer, const Figure& figure, const Frames& typical) {
  std::optional<Retargeter> retargeter;
  if (!same_build(performer.figure, figure))
    retargeter.emplace(performer.figure, typical_frames(performer), figure, typical);
  const bool other_bones = !same_performer(performer.figure, figure);
  for_each_in_parallel(performer.clips.size(), [&](std::size_t index) {
    PreparedClip& clip = *performer.clips[index];
    auto& [own, frames] = clip.performance;
    if (retargeter) frames = (*retargeter)(frames, clip.contacts);
    for (int frame = 0; frame < frames.size(); ++frame) {
      if (!retargeter) frames[frame][0].translation *= figure.size / own.size;
      for (int joint = 1; joint < frames.joints(); ++joint)
        frames[frame][joint].translation = figure.skeleton[joint].rest.translation;
    }
    own = figure;
    if (other_bones) level(clip.performance, clip.contacts);
  });
}

/// Takes the height of the ground out of a clip's poses, and notes it in `entries` as a rise per frame.
void remove_support(const Figure& figure, PreparedClip& clip, std::span<LibraryFrame> entries) {
  constexpr int kMargin = 2 * kLibraryRate / 3;
  constexpr int kLeastLevel = 3 * kLibraryRate;  // A shorter stretch of floor is only the way to a climb or from it.
  Frames& frames = clip.performance.frames;
  const FootPaths feet = trace_feet(figure, frames);
  const std::vector<float> support = find_support(feet, clip.contacts, planted_toe_height(feet));
  if (support.empty()) return;
  const int count = frames.size();
  std::vector<float> rises(count);
  for (int frame = 0; frame < count; ++frame)
    rises[frame] = support[std::max(frame, 1)] - support[std::max(frame, 1) - 1];
  const std::vector<float> climbs = blurred(rises, 7);
  for (int frame = 0; frame < count; ++frame) {
    move_hips(figure, frames[frame], {Vec3(0, -support[frame], 0)});
    entries[frame].rise = rises[frame];
    entries[frame].climb = climbs[frame] * kLibraryRate;
    entries[frame].uneven = true;
  }
  for (const Run& run : runs_of(count, [&](int frame) { return support[frame] == 0; })) {
    // A foot is on the first step for a while before the weight is.
    const int first = run.first > 0 ? run.first + kMargin : 0, last = run.last < count ? run.last - kMargin : count;
    for (int frame = first; last - first >= kLeastLevel && frame < last; ++frame) entries[frame].uneven = false;
  }
}

/// Returns the accelerations that the clip had while it still travelled.
std::vector<std::vector<float>> place_clip(Library& library, std::size_t index, PreparedClip& clip) {
  const int first = library.clips[index].first;
  Frames& frames = clip.performance.frames;
  auto accelerations = landmark_accelerations(library.figure, frames);
  const auto entries = std::span(library.frames).subspan(first, frames.size());
  remove_support(library.figure, clip, entries);
  const RootPath path = remove_root_motion(library.figure, frames);
  for (int frame = 0; frame < frames.size(); ++frame) {
    const int later = std::max(frame, 1);
    entries[frame].step = step_between(path[later - 1], path[later]);
    entries[frame].clip = static_cast<int>(index);
    entries[frame].planted = clip.contacts[frame];
    entries[frame].usable = clip.usable[frame];
    std::ranges::copy(frames[frame], library.poses[first + frame].begin());
  }
  frames = {};
  return accelerations;
}

PreparedClip mirrored(PreparedClip clip, const Mirror& mirror) {
  clip.performance.frames = mirror(clip.performance.frames);
  for (Planted& planted : clip.contacts) planted = planted.mirrored();
  level(clip.performance, clip.contacts);
  return clip;
}

void warn_of_clips_in_place(std::span<const PreparedClip> clips, const Monitor& monitor) {
  std::vector<std::string> names;
  for (const PreparedClip& clip : clips)
    if (clip.in_place) names.push_back(clip.clip.name);
  if (!names.empty())
    monitor.warn({}, "clips that are played in place take an agent nowhere: " + listed(names, 3) +
                         "; to travel, add clips with root motion, or \"starter\": true");
}

void stand_upright(Library& library) {
  std::vector<Planted> contacts;
  contacts.reserve(library.frames.size());
  const bool all_uneven = std::ranges::all_of(library.frames, &LibraryFrame::uneven);
  for (const LibraryFrame& frame : library.frames) {
    const bool level = !frame.uneven || (all_uneven && std::abs(frame.rise) < 1e-3f);
    contacts.push_back(frame.usable && level ? frame.planted : Planted());
  }
  library.soles = find_sole_heights(trace_feet(library.figure, library.poses), contacts);
  const Pose stance = find_stance(library.figure, library.poses, contacts, library.soles);
  std::vector<Joint> joints = library.figure.skeleton.joints();
  for (std::size_t joint = 0; joint < joints.size(); ++joint) joints[joint].rest = stance[joint];
  library.figure = Figure(Skeleton(std::move(joints)), library.figure.body);
}

}  // namespace

Library assemble_library(std::vector<PreparedClip> clips, const LibraryOptions& options, const Monitor& monitor) {
  Library library{.labels = {"idle", "walk", "run", "jump"}};
  for (const PreparedClip& clip : clips)
    library.dropped.insert(library.dropped.end(), clip.dropped.begin(), clip.dropped.end());
  std::erase_if(clips, [](const PreparedClip& clip) { return clip.clip.count == 0; });
  if (clips.empty()) throw Error("the library has no clip of half a second or more", "add clips of a person moving");
  warn_of_clips_in_place(clips, monitor);

  const std::vector<Performer> performers = performers_of(clips);
  const Performer& leader = *std::ranges::max_element(performers, {}, &Performer::frames);
  const Frames typical = typical_frames(leader);
  library.figure = leader.figure;
  for (const Performer& performer : performers) move_to_figure(performer, library.figure, typical);
  const int sides = options.mirror ? 2 : 1;
  int frames = 0;
  for (const PreparedClip& clip : clips)
    for (int side = 0; side < sides; ++side) {
      LibraryClip& entry = library.clips.emplace_back(clip.clip);
      entry.mirrored = side == 1;
      entry.first = std::exchange(frames, frames + entry.count);
    }
  library.frames.resize(frames);
  library.poses = Frames(library.figure.skeleton.size(), kLibraryRate, frames);

  std::vector<std::vector<std::vector<float>>> accelerations(library.clips.size());
  const Mirror mirror(library.figure, typical);
  for_each_in_parallel(clips.size(), monitor, "preparing clips", [&](std::size_t clip) {
    if (options.mirror) {
      PreparedClip other = mirrored(clips[clip], mirror);
      accelerations[sides * clip + 1] = place_clip(library, sides * clip + 1, other);
    }
    accelerations[sides * clip] = place_clip(library, sides * clip, clips[clip]);
  });
  stand_upright(library);
  std::vector<Label> given;
  for (const PreparedClip& clip : clips) given.insert(given.end(), clip.labels.begin(), clip.labels.end());
  for (std::size_t clip = 0; clip < library.clips.size(); ++clip)
    label_clip(library, library.clips[clip], clips[clip / sides].labels, given);
  mark_odd_postures(library);
  mark_jolts(library, accelerations);
  return library;
}

}  // namespace detail

int Library::find_label(std::string_view name) const {
  const auto found = std::ranges::find(labels, name);
  return found == labels.end() ? -1 : static_cast<int>(found - labels.begin());
}

Library build_library(const std::vector<SourceClip>& sources, const LibraryOptions& options, const Monitor& monitor) {
  std::vector<detail::PreparedClip> clips(sources.size());
  detail::for_each_in_parallel(sources.size(), [&](std::size_t source) {
    try {
      clips[source] = detail::prepare_clip(sources[source]);
    } catch (const Error& error) {
      throw error.within({sources[source].file});
    }
  });
  return detail::assemble_library(std::move(clips), options, monitor);
}

}  // namespace gambol
