#pragma once

// A stick figure and clips of it whose every value is known in closed form.

#include "gambol/play/animator.h"
#include "gambol/play/character_target.h"
#include "gambol/play/clip_animation.h"
#include "support/support.h"

namespace gambol::test {

enum FigureJoint { kHips, kLeftThigh, kLeftShin, kLeftFoot, kRightThigh, kRightShin, kRightFoot, kSpine, kNeck, kHead };

inline Skeleton figure() {
  const Vec3 down(0, -0.45f, 0);
  return Skeleton({{"Hips", -1, {Vec3(0, 0.9f, 0)}},
                   {"LeftUpLeg", kHips, {Vec3(0.1f, 0, 0)}},
                   {"LeftLeg", kLeftThigh, {down}},
                   {"LeftFoot", kLeftShin, {down}},
                   {"RightUpLeg", kHips, {Vec3(-0.1f, 0, 0)}},
                   {"RightLeg", kRightThigh, {down}},
                   {"RightFoot", kRightShin, {down}},
                   {"Spine", kHips, {Vec3(0, 0.2f, 0)}},
                   {"Neck", kSpine, {Vec3(0, 0.3f, 0)}},
                   {"Head", kNeck, {Vec3(0, 0.1f, 0)}}});
}

inline Quat pitch(float angle) { return rotation_about(Vec3::UnitX(), angle); }

struct Gait {
  double stride = 1;  ///< Seconds, which is also the clip's length.
  float speed = 1;
  float heading = 0;  ///< At the start.
  float turn = 0;     ///< Over the clip, along an arc.
  double left_lands = 0;
  Vec3 start = Vec3::Zero();
};

/// Each leg swings as a cosine, is farthest ahead as it lands, and bends its knee on the way forward.
inline Clip walk_clip(const Gait& gait) {
  constexpr int kKeys = 60;
  std::vector<Vec3> places;
  std::array<std::vector<Quat>, kSpine> turns;
  for (int key = 0; key <= kKeys; ++key) {
    const float part = static_cast<float>(key) / kKeys, length = gait.speed * static_cast<float>(gait.stride);
    const float half = gait.turn * part / 2,
                chord = gait.turn == 0 ? length * part : 2 * length / gait.turn * std::sin(half);
    places.emplace_back(gait.start + from_ground(direction_of(gait.heading + half) * chord, 0.9f));
    turns[kHips].push_back(heading_rotation(gait.heading + 2 * half));
    for (const int thigh : {kLeftThigh, kRightThigh}) {
      const float phase =
          2 * kPi * (part - static_cast<float>(gait.left_lands / gait.stride)) + (thigh == kLeftThigh ? 0 : kPi);
      turns[thigh].push_back(pitch(-0.4f * std::cos(phase)));
      turns[thigh + 1].push_back(pitch(0.5f * square(std::max(-std::sin(phase), 0.0f))));
    }
  }
  Clip clip{.name = "walk", .fps = kKeys / gait.stride, .tracks = std::vector<Track>(kSpine)};
  clip.tracks[kHips].translation = Curve<Vec3>::sampled(0, clip.fps, places);
  for (int joint = 0; joint < kSpine; ++joint)
    if (!turns[joint].empty()) clip.tracks[joint].rotation = Curve<Quat>::sampled(0, clip.fps, turns[joint]);
  return clip;
}

inline Animation walk_loop(const Gait& gait, RootMotion mode = RootMotion::Auto) {
  return clip_animation(figure(), walk_clip(gait), {.root_motion = mode}).set_ending(Extrapolation::Repeat);
}

/// The farthest that any joint of one pose is from its place in the other.
inline float farthest(const Skeleton& skeleton, const Pose& a, const Pose& b) {
  const std::vector<Affine> first = world_matrices(skeleton, a), second = world_matrices(skeleton, b);
  float most = 0;
  for (std::size_t joint = 0; joint < first.size(); ++joint) {
    const float distance = (first[joint].translation() - second[joint].translation()).norm();
    if (!(distance <= most)) most = distance;
  }
  return most;
}

/// Plays to `time` in steps from 1 to 90 ms, and calls `after` each.
inline void play_unevenly(Animator& animator, double time, const std::function<void()>& after = [] {}) {
  for (int step = 0; animator.time() < time; ++step) {
    animator.advance_to(std::min(time, animator.time() + 0.001 + 0.001 * (step * 37 % 90)));
    after();
  }
}

}  // namespace gambol::test
