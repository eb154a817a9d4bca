#include "gambol/graph/detail/prepare.h"

#include <fmt/core.h>

#include <ranges>

#include "gambol/edit/detail/in_place.h"
#include "gambol/edit/detail/level.h"
#include "gambol/edit/detail/signal.h"
#include "gambol/edit/glitches.h"

namespace gambol::detail {
namespace {

constexpr float kKeenness = 0.6f;  // Twitches are eased from this share of the size at which `check` reports them.
constexpr float kLargestTwitch = 0.12f;  // Metres.
constexpr int kTwitchReach = 4;          // Frames.
constexpr double kShortestClip = 0.4;    // Seconds.

/// Resamples, and where the source is much finer, averages what lies between frames so that noise doesn't alias.
Frames resample(const Skeleton& skeleton, const Clip& clip, double from, double to) {
  Frames frames = sample_frames(skeleton, clip, kLibraryRate, from, to);
  if (clip.fps < 3 * kLibraryRate) return frames;
  constexpr double kApart = 0.25 / kLibraryRate;
  Pose before(skeleton.size()), after(skeleton.size());
  for (int frame = 0; frame < frames.size(); ++frame) {
    const double time = from + static_cast<double>(frame) / kLibraryRate;
    if (time - kApart < from || time + kApart > to) continue;
    sample_pose(skeleton, clip, time - kApart, before);
    sample_pose(skeleton, clip, time + kApart, after);
    for (int joint = 0; joint < skeleton.size(); ++joint) {
      Transform& own = frames[frame][joint];
      own.translation = (before[joint].translation + 2 * own.translation + after[joint].translation) / 4;
      Vec4 sum = 2 * own.rotation.coeffs();
      for (const Pose* other : {&before, &after})
        sum += std::copysign(1.0f, own.rotation.dot((*other)[joint].rotation)) * (*other)[joint].rotation.coeffs();
      own.rotation = Quat(sum).normalized();
    }
  }
  return frames;
}

/// Hands and toes have few markers and flip often. That is no reason to lose a frame, so each takes the middle one of
/// the five rotations round it.
void calm_extremities(Performance& performance) {
  const auto& [skeleton, body, size] = performance.figure;
  Frames& frames = performance.frames;
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const auto under = [&](int top) { return top >= 0 && skeleton.is_below(joint, top); };
    if (!under(body.arms[kLeft].end) && !under(body.arms[kRight].end) && !under(body.legs[kLeft].toe) &&
        !under(body.legs[kRight].toe))
      continue;
    std::vector<Vec4> middles;
    for (int frame = 0; frame < frames.size(); ++frame) {
      const int reach = std::min({2, frame, frames.size() - 1 - frame});
      const auto spread = [&](int candidate) {
        float sum = 0;
        for (int other = frame - reach; other <= frame + reach; ++other)
          sum += std::sqrt(
              std::max(1 - std::abs(frames[candidate][joint].rotation.dot(frames[other][joint].rotation)), 0.0f));
        return sum;
      };
      const int middle = std::ranges::min(std::views::iota(frame - reach, frame + reach + 1), {}, spread);
      const Vec4 rotation = frames[middle][joint].rotation.coeffs();
      middles.push_back(frame > 0 && rotation.dot(middles.back()) < 0 ? Vec4(-rotation) : rotation);
    }
    middles = blurred(middles, 0.8f);
    for (int frame = 0; frame < frames.size(); ++frame)
      frames[frame][joint].rotation = Quat(middles[frame]).normalized();
  }
}

/// Blurs the limb that leads to `joint` round the step to frame `at`. A leg starts at the hips.
void ease_limb(const Figure& figure, Frames& frames, int joint, int at) {
  const auto ease = [&](std::vector<Vec3> values) {
    const std::vector<Vec3> eased = blurred(values, 1.1f, Ends::Sloped);
    for (int frame = 0; frame < frames.size(); ++frame)
      values[frame] +=
          (eased[frame] - values[frame]) *
          smoothstep((kTwitchReach - std::abs(static_cast<float>(frame - at) + 0.5f)) / (kTwitchReach - 1));
    return values;
  };
  for (joint = std::max(figure.skeleton.parent(joint), 0); joint >= 0; joint = figure.skeleton.parent(joint)) {
    if (joint > 0 && joint == figure.body.chest) return;
    const Quat middle = frames[at][joint].rotation;
    std::vector<Vec3> turns(frames.size()), places(frames.size());
    for (int frame = 0; frame < frames.size(); ++frame) {
      turns[frame] = rotation_log(middle.conjugate() * frames[frame][joint].rotation);
      places[frame] = frames[frame][joint].translation;
    }
    turns = ease(turns);
    if (joint == 0) places = ease(places);
    for (int frame = 0; frame < frames.size(); ++frame)
      frames[frame][joint] = {places[frame], middle * rotation_exp(turns[frame])};
  }
}

/// A marker that slips makes a limb twitch by some centimetres. That is eased out; what is worse is left to be dropped.
void ease_twitches(Performance& performance) {
  const Figure& figure = performance.figure;
  const auto pops_in = [&](const Frames& frames) {
    return find_pops(figure.skeleton, frames, landmark_joints(figure.body), figure.size * kKeenness);
  };
  for (const Pop& pop : pops_in(performance.frames)) {
    if (pop.metres > kLargestTwitch * figure.size || pop.degrees > 45) continue;
    const int first = std::max(pop.frame - 2 * kTwitchReach, 0);
    Frames eased = performance.frames.slice(first, pop.frame + 2 * kTwitchReach);
    ease_limb(figure, eased, pop.joint, pop.frame - first);
    // An impact is no twitch: easing its knee would only throw the foot about.
    if (std::ranges::any_of(pops_in(eased), [&](const Pop& left) { return left.metres >= pop.metres; })) continue;
    for (int frame = 0; frame < eased.size(); ++frame)
      std::ranges::copy(eased[frame], performance.frames[first + frame].begin());
  }
}

/// Once feet are locked, all the jitter of the hips ends up in the knees. This filter takes out what alternates from
/// frame to frame and keeps 99% of a running stride's bounce.
void remove_jitter(Frames& frames) {
  constexpr std::array<float, 5> kTaps = {-1 / 16.0f, 4 / 16.0f, 10 / 16.0f, 4 / 16.0f, -1 / 16.0f};
  const Frames source = frames;
  for (int frame = 2; frame + 2 < frames.size(); ++frame)
    for (int joint = 0; joint < frames.joints(); ++joint) {
      Transform& own = frames[frame][joint];
      Vec4 rotation = Vec4::Zero();
      Vec3 moved = Vec3::Zero();
      for (int tap = 0; tap < 5; ++tap) {
        const Transform& other = source[frame + tap - 2][joint];
        rotation += std::copysign(1.0f, other.rotation.dot(own.rotation)) * kTaps[tap] * other.rotation.coeffs();
        moved += kTaps[tap] * (other.translation - own.translation);
      }
      own = {own.translation + moved, Quat(rotation).normalized()};
    }
}

void drop(PreparedClip& prepared, Run run, std::string reason) {
  run = {std::max(run.first, 0), std::min(run.last, prepared.clip.count)};
  std::fill(prepared.usable.begin() + run.first, prepared.usable.begin() + run.last, false);
  prepared.dropped.push_back(
      {prepared.clip.name, prepared.clip.time_of(run.first), prepared.clip.time_of(run.last), std::move(reason)});
}

void drop_glitches(PreparedClip& prepared) {
  const auto& [figure, frames] = prepared.performance;
  std::vector<int> culprit(frames.size(), -1);
  for (const Pop& pop : find_pops(figure.skeleton, frames, landmark_joints(figure.body), figure.size))
    for (int frame = std::max(pop.frame - 2, 0); pop.glitch && frame < std::min(pop.frame + 2, frames.size()); ++frame)
      culprit[frame] = pop.joint;
  for (const Run& run : runs_of(frames.size(), [&](int frame) { return culprit[frame] >= 0; }))
    drop(prepared, run, fmt::format("glitch: {} jumps", figure.skeleton[culprit[run.first]].name));
}

/// The toes of someone who lies down are still, but show nothing of the floor.
std::vector<Planted> standing_contacts(const FootPaths& feet, std::span<const Planted> contacts) {
  std::vector<Planted> standing(contacts.begin(), contacts.end());
  for (int frame = 0; frame < feet.frames(); ++frame)
    for (const int side : {kLeft, kRight})
      if (feet.hips[frame].y() - feet.points[toe_point(side)][frame].y() < 0.25f * feet.size)
        standing[frame].set(toe_point(side), false);
  return standing;
}

/// The rise that puts a clip in which nobody stands on the floor. One that is near it is taken at its word.
float lying_lift(const Performance& performance) {
  float lowest = INFINITY;
  for (int frame = 0; frame < performance.frames.size(); ++frame)
    for (const Transform& joint : to_world(performance.figure.skeleton, performance.frames[frame]))
      lowest = std::min(lowest, joint.translation.y());
  const float size = performance.figure.size;
  return lowest > -0.01f * size && lowest < 0.12f * size ? 0 : 0.03f * size - lowest;
}

}  // namespace

float planted_toe_height(const FootPaths& feet) {
  const bool has_toes = feet.points[toe_point(kLeft)][0] != feet.points[ankle_point(kLeft)][0];
  return (has_toes ? 0.028f : 0.08f) * feet.size;
}

float level(Performance& performance, std::span<const Planted> contacts) {
  auto& [figure, frames] = performance;
  const FootPaths feet = trace_feet(figure, frames);
  const std::vector<Planted> standing = standing_contacts(feet, contacts);
  const auto on_toes = [](Planted one) { return one.point(toe_point(kLeft)) || one.point(toe_point(kRight)); };
  const bool lies = std::ranges::any_of(contacts, on_toes) && std::ranges::none_of(standing, on_toes);
  const Floor floor =
      lies ? Floor{{Vec3(0, lying_lift(performance), 0)}} : find_floor(feet, standing, planted_toe_height(feet));
  for (int frame = 0; frame < frames.size(); ++frame) move_hips(figure, frames[frame], floor.to_level);
  return floor.tilt_degrees;
}

PreparedClip prepare_clip(const SourceClip& source) {
  const Clip& clip = source.clip;
  PreparedClip prepared{.clip = {source.name, source.file}, .labels = clip.labels};
  const Figure figure(source.skeleton);
  const double asked = std::max(source.from.value_or(clip.start()), clip.start());
  const double to = std::min(source.to.value_or(clip.end()), clip.end());
  if (source.from && asked >= clip.end())
    throw Error(fmt::format("\"from\" is {:g} s but the clip ends at {:.2f} s", *source.from, clip.end()),
                "give a time inside the clip");
  for (const Label& label : clip.labels)
    if (label.from > clip.end())
      throw Error(fmt::format("label \"{}\" starts at {:g} s but the clip ends at {:.2f} s", label.name, label.from,
                              clip.end()),
                  "give its times in seconds from the start of the file");
  const double from = std::max(asked, performance_start(figure, clip));
  if (from > asked) prepared.dropped.push_back({source.name, asked, from, "calibration pose"});
  if (to - from < kShortestClip) {
    prepared.dropped.push_back({source.name, from, std::max(from, to), "too short to join"});
    return prepared;
  }

  prepared.performance = isolate(figure, resample(source.skeleton, clip, from, to));
  calm_extremities(prepared.performance);
  ease_twitches(prepared.performance);
  const FootPaths feet = trace_feet(prepared.performance.figure, prepared.performance.frames);
  prepared.contacts = find_contacts(feet);
  const bool stays = on_ground(feet.hips.back() - feet.hips.front()).norm() < 0.1f * feet.size;
  prepared.in_place = stays && is_in_place(measure_footing(feet), feet.size);
  prepared.clip.tilt_degrees = level(prepared.performance, prepared.contacts);
  prepared.clip.start = from;
  prepared.clip.count = prepared.performance.frames.size();
  prepared.usable.assign(prepared.clip.count, true);
  drop_glitches(prepared);
  remove_jitter(prepared.performance.frames);
  return prepared;
}

}  // namespace gambol::detail
