#pragma once

// All that describes an Animator, as plain values that an editor can change and a file can hold.

#include <optional>
#include <string>
#include <vector>

#include "gambol/play/animation.h"

namespace gambol {

/// The layer of whatever names none. It comes first, and is additive unless it is defined otherwise.
inline constexpr const char* kMainLayer = "main";

enum class LayerMode {
  Additive,  ///< Each animation adds its change from the base state.
  Override,  ///< The mean of its animations replaces what the layers before it gave.
};

/// A weight for a node and all that hangs from it, down to the next node that the mask names.
struct MaskEntry {
  std::string node;
  float weight = 1;
};

struct AnimatorLayer {
  std::string name;
  LayerMode mode = LayerMode::Override;
  std::vector<MaskEntry> mask;  ///< Empty for every node.
  float weight = 1;
};

/// What an animation gives `time` seconds from its start.
struct PoseOf {
  std::string animation;
  double time = 0;
};

struct NamedAnimation {
  std::string name;
  Animation animation;
  std::string layer = kMainLayer;
  std::optional<PoseOf> reference;  ///< What its changes are measured from in an additive layer, if not the base state.
};

struct BlendPoint {
  std::string animation;
  Vec2 at = Vec2::Zero();  ///< Leave y at 0 for a blend in one dimension.
};

/// Animations mixed by a position among them. It is played and faded by name, as an animation is.
struct BlendSpace {
  std::string name;
  std::vector<BlendPoint> points;
  Vec2 position = Vec2::Zero();
  bool in_step = true;  ///< By footfalls, or by the fraction played if no point has any.
  std::string layer = kMainLayer;
};

enum class CueAction {
  Play,
  Pause,
  Stop,
  Seek,
  Speed,
  Amount,
  FadeIn,
  FadeOut,
  CrossFade,
  Switch,
  Position,
  LayerWeight,
  Place,
};

/// One of an Animator's commands, and when it is given.
struct Cue {
  double time = 0;
  CueAction action = CueAction::Play;
  std::string name;              ///< Of the animation, blend space or layer.
  double seconds = 0;            ///< How long the change takes.
  double value = 0;              ///< The time, speed, amount, weight, or heading in radians.
  Vec2 position = Vec2::Zero();  ///< In a blend space, or on the ground.
  std::string from;              ///< As in FadeOptions.
  std::optional<bool> in_step;
};

struct AnimatorSetup {
  std::vector<AnimatorLayer> layers;  ///< In the order in which they are laid on.
  std::vector<NamedAnimation> animations;
  std::vector<BlendSpace> blend_spaces;
  std::optional<PoseOf> base;  ///< The base state, in place of the target's own.
  std::vector<Cue> cues;
};

}  // namespace gambol
