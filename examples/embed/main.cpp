// Animates a struct of this program's own, a character, and a crowd of that character, with gambol::play alone.

#include <gambol/play/animator.h>
#include <gambol/play/character_target.h>
#include <gambol/play/clip_animation.h>
#include <gambol/play/crowd_evaluator.h>

#include <cstdio>
#include <vector>

namespace {

using gambol::Curve, gambol::Quat, gambol::Vec3;

/// Any type with +, - and * float can be animated.
struct Glow {
  float warmth = 0;
  float power = 0;

  Glow operator+(const Glow& other) const { return {warmth + other.warmth, power + other.power}; }
  Glow operator-(const Glow& other) const { return {warmth - other.warmth, power - other.power}; }
  Glow operator*(float factor) const { return {warmth * factor, power * factor}; }
};

void animate_lamp() {
  Glow glow{2700, 10};
  gambol::Target lamp;
  lamp.add("bulb", "glow", glow);

  gambol::Animation flare;
  flare.add("bulb", "glow", Curve<Glow>(gambol::KeyTimes({0, 2}), {{2700, 10}, {4700, 90}}));
  flare.set_amount(0.5);
  flare.play();
  flare.advance(1);
  flare.apply(lamp);
  std::printf("lamp: %.0f K, %.0f W\n", glow.warmth, glow.power);
}

gambol::Skeleton make_skeleton() {
  return gambol::Skeleton({{"hips", -1, {Vec3(0, 1, 0)}}, {"leg", 0}, {"foot", 1, {Vec3(0, -1, 0)}}});
}

/// One second in which the hips go 1.5 m ahead, and the leg swings out and back.
gambol::Clip make_walk() {
  const Quat out = gambol::rotation_about(Vec3::UnitX(), gambol::radians(-30));
  gambol::Clip walk{.name = "walk", .tracks = std::vector<gambol::Track>(2)};
  walk.tracks[0].translation = Curve<Vec3>::sampled(0, 1, {Vec3(0, 1, 0), Vec3(0, 1, 1.5f)});
  walk.tracks[1].rotation = Curve<Quat>::sampled(0, 2, {Quat::Identity(), out, Quat::Identity()});
  return walk;
}

void animate_character() {
  const gambol::Skeleton skeleton = make_skeleton();
  gambol::Animation walk = gambol::clip_animation(skeleton, make_walk(), {.root_motion = gambol::RootMotion::Full});
  walk.set_ending(gambol::Extrapolation::Repeat).add_marker("step", 0.5);
  gambol::Animation crouch;
  crouch.add("hips", "translation", Curve<Vec3>::constant({0, 0.7f, 0}));

  gambol::CharacterTarget hero(skeleton);
  gambol::Animator animator;
  animator.add("walk", walk);
  animator.add("crouch", crouch);
  animator.bind(hero);
  animator.play("walk");
  animator.fade_in("crouch", 0.3);

  std::size_t steps = 0;
  for (int frame = 0; frame < 150; ++frame) {
    animator.advance(1.0 / 60);
    steps += animator.events().size();
  }
  const Vec3 foot = gambol::to_world(skeleton, hero.pose())[2].translation;
  std::printf("hero: %zu steps, hips %.3f m up, foot %.3f m on\n", steps, hero.pose()[0].translation.y(), foot.z());
}

void animate_crowd() {
  const gambol::PackedSkeleton skeleton(make_skeleton());
  const gambol::PackedClip walk(skeleton, make_walk());
  std::vector<gambol::ClipSample> samples(1000);
  for (std::size_t agent = 0; agent < samples.size(); ++agent) samples[agent] = {walk, 0.001 * agent};

  std::vector<gambol::Matrix34> matrices(samples.size() * skeleton.size());
  gambol::CrowdEvaluator(skeleton).evaluate({samples}, matrices);
  const Vec3 foot = gambol::to_affine(matrices[500 * skeleton.size() + 2]).translation();
  std::printf("crowd: the foot of agent 500 is %.3f m on\n", foot.z());
}

}  // namespace

int main() try {
  animate_lamp();
  animate_character();
  animate_crowd();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
