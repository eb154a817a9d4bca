#include "gambol/diff/similarity.h"

#include "gambol/diff/curve_difference.h"
#include "gambol/diff/detail/likeness_bones.h"
#include "gambol/diff/detail/warp.h"
#include "gambol/tasks/detail/parallel.h"

namespace gambol {
namespace {

using detail::FramePair;
using detail::SharedBones;
using detail::Signal;

constexpr double kRate = 60;
constexpr double kFewestFrames = 48, kMostFrames = 60000;
constexpr float kHeadingWeight = 0.1f, kPathWeight = 0.15f;
/// The error that scores 37 is twice as far as the bones stray from their mean, within these degrees.
constexpr float kStrictest = 6, kMildest = 22;
constexpr float kCopyScore = 96;
constexpr float kNoticeable = 0.5f;  // Degrees.

float degrees_of_chord(float chord) { return degrees(2 * std::asin(std::min(1.0f, chord / 2))); }

/// Where the motion begins: capture often has one frame of T-pose before it.
double start_of(const Skeleton& skeleton, const Clip& clip) {
  const double start = clip.start(), frame = 1 / clip.fps;
  if (clip.duration() < 8 * frame) return start;
  const auto step = [&](int index) {
    const Pose from = sample_pose(skeleton, clip, start + index * frame),
               to = sample_pose(skeleton, clip, start + (index + 1) * frame);
    float sum = 0;
    for (std::size_t joint = 0; joint < from.size(); ++joint)
      sum += degrees_between(from[joint].rotation, to[joint].rotation);
    return sum;
  };
  return step(0) > std::max(90.0f, 4 * step(1)) ? start + frame : start;
}

/// A motion with its place, heading and size set apart from its poses.
struct Samples {
  const Skeleton& skeleton;
  const Clip& clip;
  double start = 0, step = 0;
  Signal signal;  ///< Each bone's direction times its weight, then the hub's height.
  std::vector<Vec3> path;
  std::vector<float> headings;

  Samples(const Character& character, const Clip& motion, const SharedBones& shared, int side, int frames)
      : skeleton(character.skeleton),
        clip(motion),
        start(start_of(skeleton, clip)),
        step((clip.end() - start) / (frames - 1)),
        signal(3 * std::ssize(shared.bones) + 1, frames) {
    const int hub = shared.hubs[side];
    Pose pose = skeleton.rest_pose(), world = to_world(skeleton, pose);
    const Quat at_rest = world[hub].rotation;
    for (int frame = 0; frame < frames; ++frame) {
      sample_pose(skeleton, clip, time(frame), pose);
      to_world(skeleton, pose, world);
      const Quat turn = world[hub].rotation * at_rest.conjugate();
      headings.push_back(shared.bodies[side] ? facing(skeleton, *shared.bodies[side], pose)
                                             : 2 * std::atan2(turn.y(), turn.w()));
      path.emplace_back(world[hub].translation / shared.sizes[side]);
      const Quat back = heading_rotation(-headings.back());
      for (Eigen::Index row = 0; const detail::SharedBone& bone : shared.bones) {
        const auto& [from, to, axis] = bone.sides[side];
        const Vec3 way =
            to < 0 ? Vec3(world[from].rotation * axis) : Vec3(world[to].translation - world[from].translation);
        signal.block<3, 1>(3 * row++, frame) = bone.weight * (back * way.normalized());
      }
      signal(signal.rows() - 1, frame) = kPathWeight * path.back().y();
    }
    if (!signal.allFinite()) throw Error("its joints are too far apart to measure", "check its unit and scale");
    signal.bottomRows(1).array() -= signal.bottomRows(1).mean();
  }

  [[nodiscard]] double time(int frame) const { return start + step * frame; }
  [[nodiscard]] Vec3 bone(int index, int frame) const { return signal.block<3, 1>(3 * index, frame); }
};

class Scorer {
 public:
  Scorer(const SharedBones& shared, const Samples& reference, const Samples& other)
      : shared_(shared), a_(reference), b_(other) {}

  [[nodiscard]] float pose_error(const FramePair& pair) const {
    float sum = 0;
    for (int index = 0; const detail::SharedBone& bone : shared_.bones) {
      sum += bone.weight *
             degrees_of_chord((a_.bone(index, pair.before) - b_.bone(index, pair.after)).norm() / bone.weight);
      ++index;
    }
    return sum;
  }

  [[nodiscard]] float mean_pose_error(std::span<const FramePair> pairs) const {
    double sum = 0;
    for (const FramePair& pair : pairs) sum += pose_error(pair);
    return static_cast<float>(sum / static_cast<double>(pairs.size()));
  }

  [[nodiscard]] float score(std::span<const FramePair> pairs) const {
    const float scale = std::clamp(spread(a_) + spread(b_), kStrictest, kMildest);
    return 100 * std::exp(-(mean_pose_error(pairs) + travel_error(pairs)) / scale);
  }

  /// Each joint's own error at one moment, by joint of the reference.
  [[nodiscard]] std::map<int, float> blame(const FramePair& pair) const {
    std::map<int, float> errors;
    const auto& bones = shared_.bones;
    if (shared_.partners.empty()) {
      for (int index = 0; index < std::ssize(bones); ++index) {
        Vec3 theirs = b_.bone(index, pair.after);
        if (const int above = bones[index].parent; above >= 0)
          theirs = rotation_between(b_.bone(above, pair.after), a_.bone(above, pair.before)) * theirs;
        float& error = errors[bones[index].sides[0].from];
        error = std::max(error, degrees_of_chord((theirs - a_.bone(index, pair.before)).norm() / bones[index].weight));
      }
      return errors;
    }
    const Pose own = to_world(a_.skeleton, sample_pose(a_.skeleton, a_.clip, a_.time(pair.before)));
    const Pose theirs = to_world(b_.skeleton, sample_pose(b_.skeleton, b_.clip, b_.time(pair.after)));
    const auto turn_of = [&](int joint) {
      return theirs[shared_.partners[joint]].rotation * shared_.axes[joint].conjugate();
    };
    for (int joint = shared_.hubs[0]; joint < a_.skeleton.size(); ++joint) {
      const int parent = a_.skeleton.parent(joint);
      if (shared_.partners[joint] < 0 || !a_.skeleton.is_below(joint, shared_.hubs[0])) continue;
      if (joint == shared_.hubs[0])
        errors[joint] = degrees_between(heading_rotation(-a_.headings[pair.before]) * own[joint].rotation,
                                        heading_rotation(-b_.headings[pair.after]) * turn_of(joint));
      else if (shared_.partners[parent] >= 0)
        errors[joint] = degrees_between(own[parent].rotation.conjugate() * own[joint].rotation,
                                        turn_of(parent).conjugate() * turn_of(joint));
    }
    return errors;
  }

 private:
  /// How far a motion's bones stray from their mean directions, in degrees.
  static float spread(const Samples& samples) {
    const Signal away = samples.signal.colwise() - samples.signal.rowwise().mean();
    float sum = 0;
    for (Eigen::Index row = 0; row + 3 <= away.rows(); row += 3) sum += away.middleRows<3>(row).colwise().norm().mean();
    return degrees(sum);
  }

  /// How unlike the turns and the ways over the ground are, once one is laid over the other, in degrees.
  [[nodiscard]] float travel_error(std::span<const FramePair> pairs) const {
    const auto count = static_cast<float>(pairs.size());
    Vec2 pull = Vec2::Zero();
    Vec3 own_centre = Vec3::Zero(), their_centre = Vec3::Zero();
    for (const auto& [own, theirs] : pairs) {
      pull += direction_of(a_.headings[own] - b_.headings[theirs]);
      own_centre += (a_.path[own] - a_.path[0]) / count;
      their_centre += (b_.path[theirs] - b_.path[0]) / count;
    }
    const float offset = heading_of(pull);
    float turning = 0, apart = 0, extent = 0;
    for (const auto& [own, theirs] : pairs) {
      const Vec3 here = a_.path[own] - a_.path[0] - own_centre,
                 there = heading_rotation(offset) * (b_.path[theirs] - b_.path[0] - their_centre);
      turning += std::abs(wrap_angle(a_.headings[own] - b_.headings[theirs] - offset)) / count;
      apart += (here - there).norm() / count;
      extent += std::max(here.norm(), there.norm()) / count;
    }
    return degrees(kHeadingWeight * turning + kPathWeight * apart / (1 + extent));
  }

  const SharedBones& shared_;
  const Samples &a_, &b_;
};

/// By how much they show: a finger's 20 degrees matter less than a thigh's 10.
std::map<int, float> reach_of_joints(const SharedBones& shared, const Skeleton& skeleton) {
  std::map<int, float> reach;
  for (const detail::SharedBone& bone : shared.bones)
    for (int joint = bone.sides[0].from; joint >= 0; joint = skeleton.parent(joint)) reach[joint] += bone.weight;
  for (auto& [joint, share] : reach) share = std::sqrt(std::min(share, 0.2f));
  return reach;
}

void find_worst(const Scorer& scorer, const SharedBones& shared, const Samples& reference, const Samples& other,
                std::span<const FramePair> pairs, Similarity& result) {
  constexpr std::size_t kLooks = 600, kJoints = 5, kMoments = 3;
  std::map<int, float> reach = reach_of_joints(shared, reference.skeleton), peaks;
  std::map<int, Similarity::Joint> joints;
  const std::size_t looks = std::min(kLooks, pairs.size());
  for (std::size_t look = 0; look < looks; ++look) {
    const FramePair& pair = pairs[look * pairs.size() / looks];
    for (const auto& [joint, error] : scorer.blame(pair)) {
      joints[joint].degrees += error / static_cast<float>(looks);
      if (error <= peaks[joint]) continue;
      peaks[joint] = error;
      joints[joint].time = reference.time(pair.before);
    }
  }
  const auto shows = [&](const std::pair<int, float>& entry) { return entry.second * reach[entry.first]; };
  std::vector<std::pair<int, float>> order;
  for (const auto& [joint, entry] : joints)
    if (entry.degrees > kNoticeable) order.emplace_back(joint, entry.degrees);
  std::ranges::stable_sort(order, std::greater{}, shows);
  for (const auto& [joint, mean] : order | std::views::take(kJoints))
    result.worst_joints.push_back({reference.skeleton[joint].name, mean, joints[joint].time});

  std::vector<std::pair<float, FramePair>> moments;
  moments.reserve(pairs.size());
  for (const FramePair& pair : pairs) moments.emplace_back(scorer.pose_error(pair), pair);
  std::ranges::stable_sort(moments, std::greater{}, &std::pair<float, FramePair>::first);
  const double apart = std::min(1.0, reference.clip.duration() / 6);
  for (const auto& [error, pair] : moments) {
    if (result.worst_moments.size() == kMoments || error < std::max(kNoticeable, 0.5f * moments[0].first)) break;
    const double time = reference.time(pair.before);
    if (std::ranges::any_of(result.worst_moments,
                            [&](const auto& told) { return std::abs(told.time - time) <= apart; }))
      continue;
    const std::map<int, float> errors = scorer.blame(pair);
    result.worst_moments.push_back({time, other.time(pair.after), error,
                                    reference.skeleton[std::ranges::max_element(errors, {}, shows)->first].name});
  }
}

TimeMap map_of(const Samples& reference, const Samples& other, std::span<const FramePair> pairs) {
  std::vector<TimeMap::Knot> knots;
  for (const auto& [before, after] : pairs)
    if (knots.empty() || other.time(after) > knots.back().after)
      knots.push_back({reference.time(before), other.time(after)});
  return TimeMap(std::move(knots)).simplified(reference.step);
}

}  // namespace

Similarity similarity(const Character& reference, const Clip& reference_clip, const Character& other,
                      const Clip& other_clip, const Monitor& monitor) {
  const SharedBones shared = detail::share_bones(reference, other);
  // With as many frames each, an even change of speed matches frame for frame.
  const double longest = std::max(reference_clip.duration(), other_clip.duration());
  const int frames = static_cast<int>(std::clamp(longest * kRate + 1.5, kFewestFrames, kMostFrames));
  const Samples own(reference, reference_clip, shared, 0, frames), theirs(other, other_clip, shared, 1, frames);
  const Scorer scorer(shared, own, theirs);
  const std::vector<FramePair> pairs = detail::warp(own.signal, theirs.signal, detail::Warp::Whole, monitor);
  Similarity result{
      .score = scorer.score(pairs), .degrees = scorer.mean_pose_error(pairs), .map = map_of(own, theirs, pairs)};
  if (own.step > 0 && theirs.step > 0) result.speed = own.step / theirs.step;
  find_worst(scorer, shared, own, theirs, pairs, result);
  if (result.score >= kCopyScore) return result;
  const std::vector<FramePair> part = detail::warp(own.signal, theirs.signal, detail::Warp::Edit, monitor);
  const Similarity::Excerpt excerpt{own.time(part.front().before), own.time(part.back().before), scorer.score(part)};
  if (excerpt.score >= kCopyScore && excerpt.to - excerpt.from > 0.25 * other_clip.duration()) result.excerpt = excerpt;
  return result;
}

std::vector<Ranked> rank_files(const std::filesystem::path& reference, std::span<const std::filesystem::path> files,
                               const std::string& clip, const LoadOptions& reading, const Monitor& monitor) {
  const Character model = load(reference, reading, monitor);
  const Clip* wanted = nullptr;
  try {
    wanted = &model.clip(clip);
  } catch (const Error& error) {
    throw error.within({reference});
  }
  std::vector<Ranked> ranking(files.size());
  const Monitor quiet{.on_warning = monitor.on_warning, .should_stop = monitor.should_stop};
  detail::for_each_in_parallel(files.size(), monitor, "scoring", [&](std::size_t index) {
    Ranked& entry = ranking[index];
    entry.file = files[index];
    try {
      const Character other = load(entry.file, reading, quiet);
      const Clip& first = other.clip();
      for (const Clip& attempt : other.clips) {
        Similarity found = similarity(model, *wanted, other, attempt, quiet);
        if (&attempt != &first && found.score <= entry.similarity.score) continue;
        entry.clip = attempt.name;
        entry.similarity = std::move(found);
      }
    } catch (const Error& error) {
      entry.trouble = error.within({entry.file}).what();
    }
  });
  std::ranges::stable_sort(ranking, std::greater{},
                           [](const Ranked& entry) { return entry.trouble.empty() ? entry.similarity.score : -1; });
  return ranking;
}

}  // namespace gambol
