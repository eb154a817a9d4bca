#include "gambol/edit/loop.h"

#include <fmt/core.h>

#include "gambol/edit/detail/cycle_search.h"
#include "gambol/edit/detail/grounding.h"
#include "gambol/edit/detail/signal.h"
#include "gambol/edit/detail/whole_clip.h"
#include "gambol/edit/trim.h"

namespace gambol {
namespace {

using detail::Cycle;

constexpr float kSlightTurn = radians(25);
constexpr double kSpeedBlend = 0.15;  // Seconds on each side of the seam.
constexpr double kMostTransforms = 1e8;

/// What of a motion is root motion.
struct Travel {
  std::optional<Figure> biped;
  int root = -1;              ///< The joint whose path is the root motion, if any is.
  std::vector<int> carriers;  ///< The topmost joints that go along with it.

  /// Moves everything that travels by a rigid motion of the world.
  void move(const Skeleton& skeleton, std::span<Transform> pose, const Transform& motion) const {
    for (const int joint : carriers) {
      const Transform parent = world_transform(skeleton, pose, skeleton.parent(joint));
      const Transform moved = parent.inverse() * (motion * (parent * pose[joint]));
      pose[joint] = {moved.translation, moved.rotation.normalized(), pose[joint].scale};
    }
  }
};

Travel find_travel(const Skeleton& skeleton, const Frames& frames) {
  const std::vector<Body> bodies = find_bodies(skeleton);
  if (bodies.size() > 1)
    throw Error(fmt::format("there are {} figures in it, each with a cycle of its own", bodies.size()),
                "loop a file with one figure");
  // What swings comes back, and what travels ends about as far away as it ever gets.
  const Pose start = to_world(skeleton, frames[0]);
  std::vector<float> furthest(skeleton.size()), last(skeleton.size());
  for (int frame = frames.size() - 1; frame > 0; frame -= 1 + frames.size() / 200) {
    const Pose world = to_world(skeleton, frames[frame]);
    for (int joint = 0; joint < skeleton.size(); ++joint) {
      const float away = on_ground(world[joint].translation - start[joint].translation).norm();
      furthest[joint] = std::max(furthest[joint], away);
      if (frame == frames.size() - 1) last[joint] = away;
    }
  }
  Travel travel;
  int leader = -1;
  if (!bodies.empty()) {
    travel.biped.emplace(skeleton, bodies[0]);
    leader = bodies[0].hips;
  }
  for (int joint = 0; joint < skeleton.size() && leader < 0; ++joint)
    if (const bool slides = frames[0][joint].translation != frames[frames.size() - 1][joint].translation;
        slides && last[joint] > 0.7f * furthest[joint] && furthest[joint] > 0.3f * std::ranges::max(furthest))
      leader = joint;
  if (leader < 0) return travel;

  const bool goes_far = !travel.biped || furthest[leader] > 0.5f * travel.biped->size;
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const bool goes_along = joint == leader || (goes_far && furthest[joint] > 0.6f * furthest[leader]);
    if (!goes_along || std::ranges::any_of(travel.carriers, [&](int top) { return skeleton.is_below(joint, top); }))
      continue;
    travel.carriers.push_back(joint);
    if (skeleton.is_below(leader, joint)) travel.root = joint;
  }
  return travel;
}

/// The joints whose motion is compared: the landmarks of a figure, or a spread of the animated ones.
std::vector<int> watched_joints(const Skeleton& skeleton, const Clip& clip, const Travel& travel) {
  constexpr std::size_t kMost = 24;
  std::vector<int> animated, watched;
  for (int joint = 0; joint < std::ssize(clip.tracks); ++joint)
    if (!clip.tracks[joint].empty() && (!travel.biped || skeleton.is_below(joint, travel.biped->body.hips)))
      animated.push_back(joint);
  if (travel.biped) watched = landmark_joints(travel.biped->body);
  for (std::size_t index = 0; index < animated.size(); index += 1 + animated.size() / kMost)
    watched.push_back(animated[index]);
  return watched;
}

detail::CycleFeatures features_of(const Skeleton& skeleton, const Clip& clip, const Frames& frames,
                                  const Travel& travel) {
  detail::CycleFeatures features{.headings = std::vector<float>(frames.size()), .fps = frames.fps()};
  for (int frame = 0; frame < frames.size() && travel.biped; ++frame)
    features.headings[frame] = facing(skeleton, travel.biped->body, frames[frame]);
  detail::unwrap(features.headings);
  Eigen::AlignedBox3f box;
  for (const Transform& joint : to_world(skeleton, frames[0])) box.extend(joint.translation);
  // Points off a joint show it turn. A figure's limbs show that already, and its hands and toes are noisy.
  const float lever = travel.biped ? 0.02f * travel.biped->size : std::max(0.1f * box.diagonal().norm(), 0.05f);
  const std::vector<int> watched = watched_joints(skeleton, clip, travel);
  const auto add = [&](const Vec3& point) { features.poses.insert(features.poses.end(), point.begin(), point.end()); };
  Pose pose(skeleton.size()), world(skeleton.size());
  for (int frame = 0; frame < frames.size(); ++frame) {
    std::ranges::copy(frames[frame], pose.begin());
    const Vec2 place = on_ground(world_transform(skeleton, pose, travel.root).translation);
    travel.move(skeleton, pose, Transform{from_ground(place), heading_rotation(features.headings[frame])}.inverse());
    to_world(skeleton, pose, world);
    for (const int joint : watched)
      for (const Vec3& axis : {Vec3(1, 0, 1), Vec3(0, 1, 0)})
        add(world[joint].translation + world[joint].rotation * pose[joint].scale.cwiseProduct(lever * axis));
    for (const Track& track : clip.tracks)
      for (const float weight : track.weights.empty() ? Weights() : track.weights.at(clip.start() + frame / clip.fps))
        features.poses.push_back(lever * weight);
    if (frame == 0) features.width = static_cast<int>(features.poses.size());
    features.poses.resize(static_cast<std::size_t>(features.width) * (frame + 1));
  }
  return features;
}

/// Makes `values` end as they start: in value by a correction spread evenly, then in speed by one near the ends.
template <class T>
void close(std::vector<T>& values, double fps, bool speed_too) {
  using Ops = Arithmetic<T>;
  const int last = static_cast<int>(values.size()) - 1;
  const T gap = Ops::subtract(values[0], values[last]);
  const auto nudge = [&](int frame, const T& change, float factor) {
    const T part = scaled_change(change, std::abs(factor));
    values[frame] = Ops::add(values[frame], factor >= 0 ? part : Ops::subtract(Ops::subtract(part, part), part));
  };
  for (int frame = 0; frame <= last; ++frame) nudge(frame, gap, static_cast<float>(frame) / last - 0.5f);
  if (const int width = std::min(static_cast<int>(kSpeedBlend * fps), last / 2); speed_too && width >= 2) {
    const auto step = [&](int frame) { return Ops::subtract(values[frame + 1], values[frame]); };
    // The step across the seam should change as its neighbours do, and no more.
    const T jolt = Ops::subtract(step(0), step(last - 1));
    const T usual =
        Ops::interpolate(Ops::subtract(step(1), step(0)), Ops::subtract(step(last - 1), step(last - 2)), 0.5f);
    const T excess = Ops::subtract(jolt, usual);
    for (int frame = 0; frame < width; ++frame) {
      // The seam itself gives way most, as the tip of a kink does when it is rounded off.
      const float share = width * std::pow(1 - static_cast<float>(frame) / width, 3.0f) / 6;
      nudge(frame, excess, share);
      nudge(last - frame, excess, share);
    }
  }
  values[last] = values[0];
}

void close(Frames& frames, bool speed_too) {
  const auto close_part = [&]<class T>(int joint, T Transform::* part) {
    std::vector<T> values(frames.size());
    for (int frame = 0; frame < frames.size(); ++frame) values[frame] = frames[frame][joint].*part;
    if (std::ranges::count(values, values[0]) == std::ssize(values)) return;
    close(values, frames.fps(), speed_too);
    for (int frame = 0; frame < frames.size(); ++frame) frames[frame][joint].*part = values[frame];
  };
  for (int joint = 0; joint < frames.joints(); ++joint) {
    close_part(joint, &Transform::translation);
    close_part(joint, &Transform::rotation);
    close_part(joint, &Transform::scale);
  }
}

/// One cycle played in place, and the even motion that carries it along.
class Treadmill {
 public:
  /// Takes the root motion out of `cycle`, over which the heading changes by `turn`.
  Treadmill(const Skeleton& skeleton, const Travel& travel, Frames cycle, float turn)
      : skeleton_(skeleton), travel_(travel), cycle_(std::move(cycle)), steps_(cycle_.size() - 1) {
    if (travel.root < 0) return;
    const std::vector<Vec3> path = joint_path(skeleton, cycle_, travel.root);
    origin_ = from_ground(on_ground(path[0]));
    std::vector<Vec3> straight = {origin_};
    for (int frame = 1; frame <= steps_; ++frame)
      straight.emplace_back(straight.back() + from_ground(turned(on_ground(path[frame] - path[frame - 1]),
                                                                 -turn * (frame - 0.5f) / steps_)));
    stride_ = straight.back() - origin_;
    // Someone who shifts their weight goes nowhere.
    if (travel.biped && stride_.norm() < 0.08f * travel.biped->size && std::abs(turn) <= kSlightTurn) stride_.setZero();
    // Less is the floor's tilt, or a bob that is out of step.
    if (const float climb = path.back().y() - path[0].y(); travel.biped && std::abs(climb) > 0.15f * travel.biped->size)
      stride_.y() = climb;
    for (int frame = 0; frame <= steps_; ++frame) {
      const float share = static_cast<float>(frame) / steps_;
      travel.move(skeleton, cycle_[frame],
                  Transform{straight[frame] - stride_ * share, heading_rotation(-turn * share)} *
                      Transform{-from_ground(on_ground(path[frame]))});
    }
    turn_ = std::abs(turn) > kSlightTurn ? turn : 0;
  }

  [[nodiscard]] Frames& cycle() { return cycle_; }
  [[nodiscard]] float turn() const { return turn_; }
  [[nodiscard]] Vec3 travel() const { return carriage(steps_) * origin_ - origin_; }

  [[nodiscard]] Frames played(int repeats, bool in_place) const {
    Frames frames(cycle_.joints(), cycle_.fps(), repeats * steps_ + 1);
    const Transform centre = in_place ? centring() : Transform();
    for (int frame = 0; frame < frames.size(); ++frame) {
      std::ranges::copy(cycle_[frame % steps_], frames[frame].begin());
      travel_.move(skeleton_, frames[frame], in_place ? centre : carriage(frame));
    }
    return frames;
  }

  /// Holds the feet over several turns of the cycle, and keeps one from the middle, which the ends don't reach.
  void plant_feet() {
    const int spare = detail::spare_turns(1, cycle_.fps(), steps_);
    Frames frames = played(2 * spare + 1, false);
    detail::clean_feet(*travel_.biped, frames);
    cycle_ = frames.slice(spare * steps_, (spare + 1) * steps_ + 1);
    for (int frame = 0; frame <= steps_; ++frame)
      travel_.move(skeleton_, cycle_[frame], carriage(spare * steps_ + frame).inverse());
    close(cycle_, false);
  }

 private:
  /// The root motion up to a frame: a straight line, or an arc.
  [[nodiscard]] Transform carriage(int frame) const {
    const float share = static_cast<float>(frame) / steps_, half = turn_ * share / 2;
    const Vec3 chord = heading_rotation(half) * stride_ * share * (half == 0 ? 1 : std::sin(half) / half);
    return Transform{origin_ + from_ground(on_ground(chord), stride_.y() * share), heading_rotation(2 * half)} *
           Transform{-origin_};
  }

  [[nodiscard]] Transform centring() const {
    if (travel_.root < 0 || (stride_.norm() < 1e-4f && turn_ == 0)) return {};
    Vec2 place = Vec2::Zero(), faces = Vec2::Zero();
    for (int frame = 0; frame < steps_; ++frame) {
      place += on_ground(world_transform(skeleton_, cycle_[frame], travel_.root).translation) / steps_;
      if (travel_.biped) faces += direction_of(facing(skeleton_, travel_.biped->body, cycle_[frame]));
    }
    float heading = heading_of(faces);
    // Hips are always a little askew. A game moves the figure along an axis, so the feet must go along it too.
    if (const float askew = std::remainder(heading_of(on_ground(stride_)) - heading, kPi / 2);
        travel_.biped && stride_.norm() > 0.2f * travel_.biped->size && std::abs(askew) < radians(20))
      heading += askew;
    return Transform{from_ground(place), heading_rotation(heading)}.inverse();
  }

  const Skeleton& skeleton_;
  const Travel& travel_;
  Frames cycle_;
  int steps_;
  Vec3 origin_ = Vec3::Zero(), stride_ = Vec3::Zero();
  float turn_ = 0;
};

Cycle choose_cycle(const detail::CycleFeatures& features, const Clip& span, const LoopOptions& options) {
  const int steps = features.frames() - 1;
  const double shortest = std::max(2.0, std::ceil(options.shortest * span.fps - 0.02));
  const double longest = std::min<double>(steps, std::floor(options.longest * span.fps + 0.02));
  if (steps >= 1 && (options.whole || (steps <= longest && detail::closes(features)))) return {0, steps};
  if (!(shortest <= longest))
    throw Error(fmt::format("no cycle of {:g} to {:g} s fits in the {:g} s of clip \"{}\"", options.shortest,
                            options.longest, span.duration(), span.name),
                "use a longer clip, or allow cycles of other lengths");
  return detail::find_cycle(features, static_cast<int>(shortest), static_cast<int>(longest));
}

/// Whether the trunk is upright, as that of an animal on four legs is not.
bool walks_upright(const Figure& figure, std::span<const Transform> pose) {
  const int top = figure.body.head >= 0 ? figure.body.head : figure.body.chest;
  if (top < 0) return true;
  const Pose world = to_world(figure.skeleton, pose);
  return (world[top].translation - world[figure.body.hips].translation).normalized().y() > 0.5f;
}

/// Morph curves, labels and contacts of `cycle`, which starts at 0, for each of `repeats`.
void repeat_the_rest(const Clip& cycle, int steps, int repeats, bool closed, Clip& result) {
  for (std::size_t joint = 0; joint < cycle.tracks.size(); ++joint) {
    const Curve<Weights>& curve = cycle.tracks[joint].weights;
    if (curve.empty()) continue;
    std::vector<Weights> once, all;
    for (int frame = 0; frame <= steps; ++frame) once.push_back(curve.at(frame / cycle.fps));
    close(once, cycle.fps, !closed);
    for (int frame = 0; frame <= repeats * steps; ++frame) all.push_back(once[frame % steps]);
    result.tracks[joint].weights = Curve<Weights>::sampled(0, cycle.fps, std::move(all));
  }
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const double later = repeat * steps / cycle.fps;
    for (const Label& label : cycle.labels)
      result.labels.push_back({label.name, label.from + later, label.to + later,
                               label.peak ? std::optional(*label.peak + later) : std::nullopt});
    for (const Contact& contact : cycle.contacts)
      result.contacts.push_back({contact.joint, contact.from + later, contact.to + later});
  }
}

}  // namespace

Loop make_loop(const Skeleton& skeleton, const Clip& clip, const LoopOptions& options) {
  const double from = std::max(options.from.value_or(clip.start()), clip.start());
  const auto body = find_body(skeleton);
  const double to = options.to.value_or(std::max(body ? detail::figure_end(skeleton, *body, clip) : clip.end(), from));
  const Clip span = trim(without_calibration_pose(skeleton, clip), from, to);
  const Frames frames = detail::every_frame(skeleton, span);
  if (frames.size() < 2) return {span, from, from};  // One pose loops as it is.
  const Travel travel = find_travel(skeleton, frames);
  const detail::CycleFeatures features = features_of(skeleton, span, frames, travel);
  const auto [first, last] = choose_cycle(features, span, options);
  if (options.repeats < 1 || static_cast<double>(options.repeats) * (last - first) * skeleton.size() > kMostTransforms)
    throw Error(fmt::format("the cycle cannot be repeated {} times", options.repeats), "ask for 1 or a few more");

  // What was made to loop is left as its animator had it.
  const bool closed = first == 0 && last == frames.size() - 1 && detail::closes(features);
  Treadmill treadmill(skeleton, travel, frames.slice(first, last + 1),
                      features.headings[last] - features.headings[first]);
  close(treadmill.cycle(), !closed);
  if (!closed && travel.biped && walks_upright(*travel.biped, frames[first])) treadmill.plant_feet();

  Loop loop{to_clip(skeleton, treadmill.played(options.repeats, options.in_place), clip.name),
            from + first / clip.fps,
            from + last / clip.fps,
            treadmill.travel(),
            treadmill.turn(),
            features.pose_distance(first, last)};
  repeat_the_rest(trim(span, first / clip.fps, last / clip.fps), last - first, options.repeats, closed, loop.clip);
  return loop;
}

}  // namespace gambol
