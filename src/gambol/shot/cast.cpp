#include "gambol/shot/cast.h"

#include <mutex>

#include "gambol/edit/detail/signal.h"
#include "gambol/play/detail/motion_layout.h"
#include "gambol/play/detail/motion_packing.h"
#include "gambol/play/detail/reel_packing.h"
#include "gambol/shot/detail/cast_sketch.h"
#include "gambol/shot/detail/finish.h"
#include "gambol/shot/detail/splice.h"
#include "gambol/starter/mannequin.h"
#include "gambol/tasks/detail/parallel.h"

namespace gambol {
namespace {

/// Up to some hundreds of the library's frames of standing and walking, in runs, with their root motion.
Frames plain_gait(const Library& library) {
  constexpr int kEnough = 900;
  Frames frames(library.poses.joints(), kLibraryRate);
  RootPath path;
  for (const std::uint64_t gaits : {std::uint64_t{1 << kIdle | 1 << kWalk}, ~std::uint64_t{0}}) {
    for (int frame = 0; frame < library.size() && frames.size() < kEnough; ++frame) {
      const LibraryFrame& own = library.frames[frame];
      if (!own.usable ||
          (gaits != ~std::uint64_t{0} && ((own.labels & gaits) == 0 || own.uneven || own.oddness > 0.05f)))
        continue;
      frames.push_back(library.poses[frame]);
      path.push_back(path.empty() ? Root() : after_step(path.back(), own.step));
    }
    if (frames.size() >= kLibraryRate) break;
  }
  add_root_motion(library.figure, frames, path);
  return frames;
}

/// Poses with no root motion. Their feet are left free, to be locked once they are on a path.
Frames played_in_place(const Retargeter& retargeter, const Frames& poses) {
  return retargeter(poses, std::vector<Planted>(poses.size()));
}

std::shared_ptr<const Role> mannequin_role(const Library& library) {
  Pose base = library.figure.skeleton.rest_pose();
  for (int joint = 1; joint < std::ssize(base); ++joint) base[joint].translation = library.poses[0][joint].translation;
  return std::make_shared<Role>(std::make_shared<Character>(make_mannequin(library.figure.skeleton)),
                                library.figure.body, std::move(base));
}

}  // namespace

struct Cast::Slot {
  std::once_flag made;
  std::shared_ptr<const Reel> reel;
};

Cast::Cast(const Library& library)
    : library_(&library),
      role_(mannequin_role(library)),
      reels_(std::make_shared<std::vector<Slot>>(library.clips.size())) {}

Cast::Cast(const Library& library, Character character, const JointMap& map)
    : library_(&library), reels_(std::make_shared<std::vector<Slot>>(library.clips.size())) {
  const Frames gait = plain_gait(library);
  retargeter_.emplace(library.figure, gait, character, map);
  character.clips.clear();
  const Frames first = played_in_place(*retargeter_, gait.slice(0, 1));
  role_ = std::make_shared<Role>(std::make_shared<Character>(std::move(character)), retargeter_->target().body,
                                 Pose(first[0].begin(), first[0].end()));
}

const std::shared_ptr<const Reel>& Cast::reel(int clip) const {
  Slot& slot = (*reels_)[clip];
  std::call_once(slot.made, [&] {
    const LibraryClip& own = library_->clips[clip];
    const auto frames = std::span(library_->frames).subspan(own.first, own.count);
    Reel reel{
        .name = own.name, .mirrored = own.mirrored, .start = own.start, .usable = std::vector<std::uint8_t>(own.count)};
    std::ranges::transform(frames, reel.usable.begin(), &LibraryFrame::usable);
    for (int label = 0; label < std::ssize(library_->labels); ++label)
      for (const detail::Run& run : detail::runs_of(own.count, [&](int frame) { return frames[frame].has(label); }))
        reel.labels.push_back({library_->labels[label], run.first, run.last});
    reel.poses = library_->poses.slice(own.first, own.first + own.count);
    if (retargeter_) reel.poses = played_in_place(*retargeter_, reel.poses);
    detail::finish_reel(*role_, reel);
    slot.reel = std::make_shared<Reel>(std::move(reel));
  });
  return slot.reel;
}

/// A take on the character, before it is packed.
struct Cast::Staging {
  std::vector<Piece> schedule;
  RootPath path;
  std::vector<float> height;
  Frames carried;  ///< On the path, with no corrections.
  std::vector<FootCorrection> feet;
};

Cast::Staging Cast::stage(const AgentTake& take, double fps, const Ground* ground, float size, bool legs_only) const {
  Staging staged{.path = take.path, .height = take.height};
  auto& [schedule, path, height, carried, feet] = staged;
  schedule.reserve(take.schedule.size());
  for (const Segment& segment : take.schedule) {
    const int clip = library_->frames[segment.first].clip;
    schedule.push_back(
        {reel(clip), segment.first - library_->clips[clip].first, segment.count, detail::fade_into(segment)});
  }
  for (Root& root : path) root.position *= scale();
  for (float& metres : height) metres *= scale();

  // The mannequin keeps the solver's corrections, which are for the library's own poses. Another body needs its own.
  const detail::Splicer splicer =
      retargeter_ ? detail::splicer_for(*role_, schedule) : detail::splicer_for(*library_, take.schedule);
  const std::vector<int> joints = legs_only ? detail::leg_joints(figure()) : std::vector<int>();
  carried = Frames(figure().skeleton.size(), fps, static_cast<int>(take.clock.size()));
  detail::for_each_in_parallel(carried.size(), [&](std::size_t frame) {
    splicer.pose_at(take.clock[frame], staged.carried[static_cast<int>(frame)], joints);
  });
  add_root_motion(figure(), carried, path, take.lean, height);
  feet = retargeter_ ? detail::plan_feet(figure(), carried, take.contacts, retargeter_->soles(), height, ground,
                                         take.origin, size)
                     : take.feet;
  return staged;
}

std::shared_ptr<const Motion> Cast::pack(const AgentTake& take, double fps, const Ground* ground, float size) const {
  auto [schedule, path, height, carried, feet] = stage(take, fps, ground, size, true);
  return detail::pack_motion({role_, fps, std::move(schedule), take.clock, path, take.lean, height, feet}, carried);
}

detail::CastSketch::CastSketch(const Cast& cast, const AgentTake& take, double fps, const Ground* ground, float size) {
  Cast::Staging staged = cast.stage(take, fps, ground, size, false);
  poses = std::move(staged.carried);
  for_each_in_parallel(2, [&](std::size_t job) {
    if (job == 1) {
      motion = pack_without_feet({cast.role_, fps, staged.schedule, take.clock, staged.path, take.lean, staged.height});
      return;
    }
    for_each_in_parallel(poses.size(), [&](std::size_t frame) {
      const std::span<Transform> pose = poses[static_cast<int>(frame)];
      apply_foot_correction(cast.figure(), staged.feet[frame], pose);
      follow(cast.figure().skeleton, cast.role_->followers, pose);
    });
  });
}

}  // namespace gambol
