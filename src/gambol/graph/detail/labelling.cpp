#include "gambol/graph/detail/labelling.h"

#include <ranges>

#include "gambol/edit/detail/signal.h"

namespace gambol::detail {
namespace {

constexpr int kMostLabels = 64;
constexpr std::uint64_t kGaitBits = 1 << kIdle | 1 << kWalk | 1 << kRun;
constexpr double kLongestAction = 3;  // Seconds. A longer label is a style, which can be cut.
constexpr int kJumpMargin = 8;        // Frames of push-off and of landing.
constexpr int kLongestPassage = 4 * kLibraryRate;
constexpr int kCalmFrames = 12;    // Of standing, with which a passage ends.
constexpr float kStanding = 0.2f;  // Metres per second.

/// A name that marks a style in one clip does so in all, however little of it they show.
bool lasts_anywhere(const std::string& name, std::span<const Label> all) {
  return std::ranges::any_of(all, [&](const Label& label) {
    return label.name == name && !label.peak && label.to - label.from > kLongestAction;
  });
}

class Labeller {
 public:
  Labeller(Library& library, const LibraryClip& clip)
      : library_(library),
        clip_(clip),
        frames_(&library.frames[clip.first], clip.count),
        poses_(library.poses.slice(clip.first, clip.first + clip.count)),
        feet_(trace_feet(library.figure, poses_)),
        size_(library.figure.size) {
    for (const int joint : landmark_joints(library.figure.body))
      landmarks_.push_back(joint_path(library.figure.skeleton, poses_, joint));
  }

  void find_gaits() {
    const int count = clip_.count;
    std::vector<Vec2> moves(count);
    std::vector<float> airborne(count), agitation(count), turning(count);
    for (int frame = 0; frame < count; ++frame) {
      moves[frame] = frames_[frame].step.move * kLibraryRate;
      airborne[frame] = frames_[frame].planted.any() ? 0 : 1;
      agitation[frame] = fastest_landmark(frame);
      turning[frame] = frames_[frame].step.turn * kLibraryRate;
    }
    moves = blurred(moves, 5);
    airborne = blurred(airborne, 6);
    agitation = blurred(agitation, 3);
    const float upright = 0.9f * library_.figure.skeleton[0].rest.translation.y();
    const float pace_scale = std::sqrt(size_);  // Froude: gaits change at speeds that go with the root of the leg.
    for (int frame = 0; frame < count; ++frame) {
      LibraryFrame& own = frames_[frame];
      own.speed = moves[frame].norm();
      const float speed = own.speed / pace_scale, hips = feet_.hips[frame].y();
      const bool climbs = own.uneven && std::abs(own.climb) > 0.05f * size_;
      const bool still = !climbs && speed < kStanding && own.planted.both() && agitation[frame] < 0.6f * size_;
      if (still && hips > upright)
        own.labels = 1 << kIdle;
      else if (speed > 2.3f || (speed > 1.6f && airborne[frame] > 0.1f))
        own.labels = 1 << kRun;
      else if (climbs || (speed >= kStanding && hips > 0.92f * upright))
        own.labels = 1 << kWalk;
      // Sideways and backwards travel is labelled like any other, but is nobody's first choice.
      const float askew = speed < 2 * kStanding ? 0 : smoothstep((std::abs(heading_of(moves[frame])) - 0.7f) / 0.8f);
      const bool stepping_round = hips > upright && std::abs(turning[frame]) > 0.3f;
      own.oddness = own.labels != 0 ? askew : stepping_round ? 0.1f : hips > upright ? 0.3f : 1;
    }
  }

  /// A flight is a jump if it is higher than a running stride's.
  void find_jumps() {
    for (const Run& flight : runs_of(clip_.count, [&](int frame) { return !frames_[frame].planted.any(); })) {
      if (flight.first == 0 || flight.last == clip_.count || flight.size() < 4 || flight.size() > 2 * kLibraryRate)
        continue;
      const int top = highest(flight, [&](int frame) { return feet_.hips[frame].y(); });
      const float rise = feet_.hips[top].y() - (feet_.hips[flight.first - 1].y() + feet_.hips[flight.last].y()) / 2;
      const float run_up = std::min(frames_[flight.first].speed, frames_[flight.last - 1].speed);
      float drop = 0;
      for (int frame = flight.first; frame <= flight.last; ++frame) drop -= frames_[frame].rise;
      if (std::abs(drop) > 0.3f * size_ ||
          (rise > (0.06f + 0.025f * std::min(run_up, 3.0f)) * size_ && clearance(peak_of(flight)) > 0.05f * size_))
        found_.push_back({kJump, std::max(flight.first - kJumpMargin, 0),
                          std::min(flight.last + kJumpMargin, clip_.count), peak_of(flight)});
    }
  }

  void apply(std::span<const Label> given, std::span<const Label> all) {
    std::vector<Action> actions;
    std::vector<Run> postures;
    for (const Label& label : given) {
      const Run run{std::max(frame_at(label.from), 0), std::min(frame_at(label.to) + 1, clip_.count)};
      const int index = index_of(label.name);
      const bool gait = (kGaitBits >> index & 1) != 0;
      const auto inside = [&](const Action& jump) { return jump.peak >= run.first && jump.peak < run.last; };
      const bool action =
          !gait && (index == kJump || label.peak || (!lasts_anywhere(label.name, all) && !is_all_travel(run)));
      // A style that hops all the way, as skipping does, has no jumps in it.
      if (gait || action || std::ranges::count_if(found_, inside) > 2) std::erase_if(found_, inside);
      if (index == kJump) found_.clear();
      if (run.size() <= 0) continue;
      if (action) {
        const int peak = label.peak ? std::clamp(frame_at(*label.peak), run.first, run.last - 1) : peak_of(run);
        actions.push_back({index, run.first, run.last, peak});
        continue;
      }
      for (LibraryFrame& frame : frames_.subspan(run.first, run.size())) {
        if (gait) frame = with_gait(frame, index);
        frame.labels |= std::uint64_t{1} << index;
        if (!gait) frame.oddness = std::max(frame.oddness, frame.has(kIdle) ? 0.5f : 0.1f);
      }
      if (!gait && frames_[(run.first + run.last) / 2].speed < kStanding) postures.push_back(run);
    }
    for (const Run& posture : postures) mark_passages(posture);
    actions.insert(actions.end(), found_.begin(), found_.end());
    for (const Action& action : actions) add(action);
  }

 private:
  static LibraryFrame with_gait(LibraryFrame frame, int gait) {
    frame.labels = (frame.labels & ~kGaitBits) | std::uint64_t{1} << gait;
    frame.oddness = 0;
    return frame;
  }

  static int highest(const Run& run, auto measure) {
    return std::ranges::max(std::views::iota(run.first, run.last), {}, measure);
  }

  /// A label on the whole of a short walk or run says how it travels.
  [[nodiscard]] bool is_all_travel(const Run& run) const {
    const auto travels = [](const LibraryFrame& frame) { return frame.has(kWalk) || frame.has(kRun); };
    return run.size() >= clip_.count - kJumpMargin && found_.empty() && std::ranges::all_of(frames_, travels);
  }

  /// Sitting down or getting up moves the hips, but is no walk: it belongs to the style that it leads to or from.
  void mark_passages(const Run& style) {
    for (const int way : {-1, 1}) {
      const int start = way < 0 ? style.first - 1 : style.last;
      int end = start, calm = 0;
      for (int frame = start; calm < kCalmFrames && frame >= 0 && frame < clip_.count; frame += way) {
        const LibraryFrame& own = frames_[frame];
        if (std::abs(frame - start) > kLongestPassage || !own.planted.any() || own.speed > 0.8f * size_) break;
        calm = (own.labels & ~kGaitBits) != 0 ? kCalmFrames : own.has(kIdle) ? calm + 1 : 0;
        if (calm == 0) end = frame + way;
      }
      if (calm < kCalmFrames) continue;
      for (int frame = start; frame != end; frame += way) {
        frames_[frame].labels &= ~kGaitBits;
        frames_[frame].oddness = std::max(frames_[frame].oddness, 0.5f);
      }
    }
  }

  [[nodiscard]] int frame_at(double time) const {
    return static_cast<int>(std::lround(std::clamp((time - clip_.start) * kLibraryRate, -1.0, clip_.count + 1.0)));
  }

  [[nodiscard]] float clearance(int frame) const {
    float lowest = INFINITY;
    for (int point = 0; point < kFootPoints; ++point)
      lowest = std::min(lowest, feet_.points[point][frame].y() - library_.soles.of(point));
    return lowest;
  }

  [[nodiscard]] float fastest_landmark(int frame) const {
    const int later = std::max(frame, 1);
    float fastest = 0;
    for (const auto& path : landmarks_)
      fastest = std::max(fastest, (path[later] - path[later - 1]).norm() * kLibraryRate);
    return fastest;
  }

  /// The top of a flight; else, as for a kick or a blow, where a limb is furthest from its usual place.
  [[nodiscard]] int peak_of(const Run& run) const {
    const int top = highest(run, [&](int frame) { return clearance(frame); });
    if (clearance(top) > 0.05f * size_) return top;
    const Pose rest = to_world(library_.figure.skeleton, library_.figure.skeleton.rest_pose());
    const std::vector<int> joints = landmark_joints(library_.figure.body);
    return highest(run, [&](int frame) {
      float furthest = 0;
      for (std::size_t index = 0; index < joints.size(); ++index)
        furthest = std::max(furthest, (landmarks_[index][frame] - rest[joints[index]].translation).norm());
      return furthest;
    });
  }

  int index_of(const std::string& name) {
    if (const int index = library_.find_label(name); index >= 0) return index;
    if (library_.labels.size() == kMostLabels)
      throw Error({clip_.file}, "label \"" + name + "\" is one more than the 64 that a library can have",
                  "use fewer names");
    library_.labels.push_back(name);
    return static_cast<int>(library_.labels.size()) - 1;
  }

  void add(const Action& action) {
    const auto frames = frames_.subspan(action.first, action.last - action.first);
    const bool uneven = std::ranges::any_of(frames, &LibraryFrame::uneven);
    for (LibraryFrame& frame : frames) {
      frame.uneven = uneven;
      frame.labels = (frame.labels & ~kGaitBits) | std::uint64_t{1} << action.label;
      frame.oddness = 1;
      frame.in_action = true;
    }
    library_.actions.push_back({action.label, clip_.first + action.first, clip_.first + action.last,
                                clip_.first + action.peak, clearance(action.peak)});
  }

  Library& library_;
  const LibraryClip& clip_;
  std::span<LibraryFrame> frames_;
  Frames poses_;
  FootPaths feet_;
  float size_;
  std::vector<std::vector<Vec3>> landmarks_;
  std::vector<Action> found_;
};

}  // namespace

void label_clip(Library& library, const LibraryClip& clip, std::span<const Label> given, std::span<const Label> all) {
  Labeller labeller(library, clip);
  labeller.find_gaits();
  labeller.find_jumps();
  labeller.apply(given, all);
}

void mark_jolts(Library& library, const std::vector<std::vector<std::vector<float>>>& accelerations) {
  for (std::size_t joint = 0; joint < accelerations[0].size(); ++joint) {
    std::vector<float> all(library.size());
    for (std::size_t clip = 0; clip < accelerations.size(); ++clip)
      std::ranges::copy(accelerations[clip][joint], all.begin() + library.clips[clip].first + 1);
    std::vector<float> level;
    for (int frame = 0; frame < library.size(); ++frame) {
      if (!library.frames[frame].usable) all[frame] = 0;
      if (!library.frames[frame].uneven) level.push_back(all[frame]);
    }
    const float usual_most = std::max(percentile(level.empty() ? all : level, 0.998f), 1.0f);
    for (int frame = 0; frame < library.size(); ++frame)
      library.frames[frame].oddness =
          std::max(library.frames[frame].oddness, smoothstep(2 * (all[frame] / usual_most - 1.1f)));
  }
}

void mark_odd_postures(Library& library) {
  const Figure& figure = library.figure;
  for (const int joint : {figure.body.head, figure.body.arms[kLeft].end, figure.body.arms[kRight].end}) {
    if (joint < 0) continue;
    // Over a stride the swing averages out and the posture is left.
    const std::vector<Vec3> path = joint_path(figure.skeleton, library.poses, joint);
    std::vector<Vec3> posture;
    for (const LibraryClip& clip : library.clips) {
      const auto own = blurred(std::vector(path.begin() + clip.first, path.begin() + clip.first + clip.count), 10);
      posture.insert(posture.end(), own.begin(), own.end());
    }
    for (const int gait : {kIdle, kWalk, kRun}) {
      Vec3 usual;
      for (int axis = 0; axis < 3; ++axis) {
        std::vector<float> values;
        for (int frame = 0; frame < library.size(); ++frame)
          if (library.frames[frame].has(gait) && !library.frames[frame].uneven) values.push_back(posture[frame][axis]);
        usual[axis] = percentile(values, 0.5f);
      }
      for (int frame = 0; frame < library.size(); ++frame) {
        LibraryFrame& own = library.frames[frame];
        const float away = (posture[frame] - usual).norm() / figure.size;
        if (own.has(gait) && !own.uneven) own.oddness = std::max(own.oddness, 0.2f * smoothstep((away - 0.2f) / 0.2f));
      }
    }
  }
}

}  // namespace gambol::detail
