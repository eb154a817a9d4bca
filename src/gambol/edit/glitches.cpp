#include "gambol/edit/glitches.h"

#include "gambol/edit/detail/signal.h"

namespace gambol {
namespace {

constexpr float kPopMetres = 0.025f;
constexpr float kGlitchMetres = 0.05f;
constexpr float kGlitchDegrees = 30;
constexpr int kLongestCalibration = 100'000;  // Frames. Two keys of a file may be years apart.

/// How far `steps[at]` lies outside the steps on either side, less what the motion round it does by itself.
/// Anything under `least` may come back as 0.
float spike(const std::vector<Vec3>& steps, int at, float least) {
  const int count = static_cast<int>(steps.size());
  if (count < 2) return 0;
  const Vec3& before = steps[at > 0 ? at - 1 : at + 1];
  const Vec3& after = steps[at + 1 < count ? at + 1 : at - 1];
  const Vec3 span = after - before;
  const float along = std::clamp((steps[at] - before).dot(span) / std::max(span.squaredNorm(), 1e-12f), 0.0f, 1.0f);
  // At an end there is one neighbour, and plain acceleration looks like a spike.
  const float allowance = at == 0 || at == count - 1 ? 1.5f : 0.2f;
  const float outside = (steps[at] - before - along * span).norm() - allowance * std::min(before.norm(), after.norm());
  if (outside < least) return 0;
  std::vector<float> accelerations;
  for (int other = std::max(at - 4, 1); other <= std::min(at + 5, count - 1); ++other)
    if (other != at && other != at + 1) accelerations.push_back((steps[other] - steps[other - 1]).norm());
  return std::max(outside - detail::percentile(accelerations, 0.6f), 0.0f);
}

/// Both arms straight out to the sides, by at least `share` of their length.
bool arms_out(const Figure& figure, std::span<const Transform> pose, float share) {
  const Pose world = to_world(figure.skeleton, pose);
  const Vec3 left = from_ground(direction_of(facing(figure.skeleton, figure.body, pose) + kPi / 2));
  return std::ranges::all_of(std::array{kLeft, kRight}, [&](int side) {
    const Arm& arm = figure.body.arms[side];
    if (arm.end < 0) return false;
    const Vec3 &shoulder = world[arm.upper].translation, &elbow = world[arm.middle].translation,
               &wrist = world[arm.end].translation;
    const float length = (elbow - shoulder).norm() + (wrist - elbow).norm();
    return (wrist - shoulder).dot(side == kLeft ? left : -left) > share * length;
  });
}

}  // namespace

std::vector<Pop> find_pops(const Skeleton& skeleton, const Frames& frames, std::span<const int> joints, float size) {
  const int steps = std::max(frames.size() - 1, 0);
  std::vector<std::vector<Vec3>> moves(joints.size()), turns(joints.size());
  Pose before(skeleton.size()), world(skeleton.size());
  for (int frame = 0; frame < frames.size(); ++frame, std::swap(before, world)) {
    to_world(skeleton, frames[frame], world);
    for (std::size_t index = 0; index < joints.size() && frame > 0; ++index) {
      const int joint = joints[index];
      // A joint is judged with the bone that leads to it: hands and feet are too noisy to judge a clip by.
      const int bone = skeleton.parent(joint) < 0 ? joint : skeleton.parent(joint);
      moves[index].emplace_back(world[joint].translation - before[joint].translation);
      turns[index].push_back(rotation_log(world[bone].rotation * before[bone].rotation.conjugate()));
    }
  }
  std::vector<Pop> pops;
  for (int step = 0; step < steps; ++step) {
    Pop worst;
    float most = kPopMetres / kGlitchMetres;
    for (std::size_t index = 0; index < joints.size(); ++index) {
      const float metres = spike(moves[index], step, 0.4f * kPopMetres * size);
      const float twist = degrees(spike(turns[index], step, radians(5)));
      const float severity = std::max(metres / (kGlitchMetres * size), twist / kGlitchDegrees);
      if (severity > most) worst = {step + 1, joints[index], metres, twist, severity > 1};
      most = std::max(most, severity);
    }
    if (worst.frame > 0) pops.push_back(worst);
  }
  return pops;
}

double performance_start(const Figure& figure, const Clip& clip) {
  const double first = clip.start(), last = clip.end();
  double start = first;
  // Added frames end in a jump, at the file's own rate; one limb may come out of the pose later than the rest.
  const Frames head = sample_frames(figure.skeleton, clip, clip.fps, first, std::min(first + 0.3, last));
  for (const Pop& pop : find_pops(figure.skeleton, head, landmark_joints(figure.body), figure.size))
    if (pop.glitch) start = first + pop.frame / clip.fps;

  const auto out_by = [&](double time, float share) {
    return arms_out(figure, sample_pose(figure.skeleton, clip, time), share);
  };
  if (!out_by(start, 0.9f)) return start;
  double lowered = start;
  for (int held = 0; lowered < last && out_by(lowered, 0.4f); ++held) {
    if (held == kLongestCalibration) return start;
    lowered += 1 / clip.fps;
  }
  // Arms that stay out for most of a clip are the performance.
  return lowered - start < 0.7 * (last - start) ? lowered : start;
}

}  // namespace gambol
