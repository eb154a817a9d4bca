#include "gambol/play/steering.h"

namespace gambol {
namespace {

// Seconds.
constexpr double kQuickFade = 0.15;
constexpr double kEasyFade = 0.3;
constexpr double kChangeOfPace = 0.45;
constexpr double kLastStep = 0.75;  // From letting go to standing, in which the feet come together.

constexpr float kCrouchedPace = 0.65f;

const BlendSpace* space_called(const AnimatorSetup& setup, std::string_view name) {
  const auto found = std::ranges::find(setup.blend_spaces, name, &BlendSpace::name);
  return found != setup.blend_spaces.end() ? &*found : nullptr;
}

/// A blend space's first point speaks for it.
const Animation* animation_called(const AnimatorSetup& setup, std::string_view name) {
  if (const BlendSpace* space = space_called(setup, name); space != nullptr && !space->points.empty())
    name = space->points.front().animation;
  const auto found = std::ranges::find(setup.animations, name, &NamedAnimation::name);
  return found != setup.animations.end() ? &found->animation : nullptr;
}

/// Full input goes as far as the space's points do.
Vec2 position_for(const BlendSpace& space, const SteeringInput& input, float pace) {
  Vec2 least = Vec2::Zero(), most = Vec2::Zero();
  for (const BlendPoint& point : space.points) {
    least = least.cwiseMin(point.at);
    most = most.cwiseMax(point.at);
  }
  const Vec2 wish = Vec2(input.right, input.ahead).cwiseMax(-1).cwiseMin(1);
  return pace * (wish.cwiseMax(0).cwiseProduct(most) - wish.cwiseMin(0).cwiseProduct(least));
}

/// At the marker "landed", or else at its end.
bool has_landed(const Animator& animator) {
  const Animation& jump = *animation_called(animator.setup(), "jump");
  const auto landed = std::ranges::find(jump.markers(), "landed", &Marker::name);
  const Playback& playback = animator.playback("jump");
  return playback.state() == PlayState::Stopped ||
         playback.head() >= (landed != jump.markers().end() ? landed->time - jump.from() : playback.duration());
}

}  // namespace

bool Steering::suits(const AnimatorSetup& setup) {
  return animation_called(setup, "idle") != nullptr && space_called(setup, "move") != nullptr;
}

void Steering::steer(Animator& animator, const SteeringInput& input) {
  const AnimatorSetup& setup = animator.setup();
  if (!suits(setup)) throw Error("this animator cannot be steered", R"(give it "idle", and a blend space "move")");
  const bool moves = input.ahead != 0 || input.right != 0 || input.turn_right != 0;
  if (input.jump && animation_called(setup, "jump") != nullptr &&
      animator.playback("jump").state() == PlayState::Stopped) {
    if (const BlendSpace* jumps = space_called(setup, "jump"))
      animator.set_position("jump", position_for(*jumps, input, 1));
    take_over(animator, "jump", kQuickFade, false);
  }
  const bool in_the_air = playing_ == "jump" && !has_landed(animator);
  if (const bool crouches = input.crouch && !in_the_air && animation_called(setup, "crouch") != nullptr;
      crouches != crouching_) {
    crouching_ = crouches;
    animator.perform(
        {.action = crouches ? CueAction::FadeIn : CueAction::FadeOut, .name = "crouch", .seconds = kEasyFade});
  }
  if (in_the_air) return;
  if (moves)
    move(animator, input);
  else if (!playing_.empty() && playing_ != "idle")
    come_to_rest(animator);
}

void Steering::move(Animator& animator, const SteeringInput& input) {
  const char* veering = input.turn_right > 0 ? "move_right" : "move_left";
  const bool veers = input.turn_right != 0 && space_called(animator.setup(), veering) != nullptr;
  const std::string name = veers ? veering : "move";
  const Vec2 velocity = position_for(*space_called(animator.setup(), name), input, crouching_ ? kCrouchedPace : 1);
  halted_at_.reset();
  if (name == playing_ && velocity == velocity_) return;
  if (name != playing_) {
    const bool under_way = playing_.starts_with("move");
    if (animator.playback(name).state() == PlayState::Stopped) {
      animator.set_position(name, under_way ? animator.position(playing_) : Vec2::Zero());
      // A stride begins with the left foot, and the way to the right with the other.
      if (!under_way && (input.right > 0 || (input.right == 0 && input.turn_right > 0)))
        animator.seek(name, animator.playback(name).duration() / 2);
    }
    take_over(animator, name, under_way || playing_ == "jump" ? kEasyFade : kQuickFade, under_way);
  }
  velocity_ = velocity;
  animator.set_position(name, velocity, kChangeOfPace);
}

void Steering::come_to_rest(Animator& animator) {
  if (playing_ != "jump" && !halted_at_) {
    move(animator, {});
    halted_at_ = animator.time();
  }
  if (playing_ == "jump" || animator.time() >= halted_at_.value_or(0) + kLastStep)
    take_over(animator, "idle", playing_ == "jump" ? kChangeOfPace : kEasyFade, false);
}

void Steering::take_over(Animator& animator, const std::string& name, double seconds, bool in_step) {
  animator.cross_fade(name, seconds, {.in_step = in_step});
  playing_ = name;
}

}  // namespace gambol
