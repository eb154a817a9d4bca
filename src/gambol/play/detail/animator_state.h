#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gambol/play/animator.h"
#include "gambol/play/detail/blend_weights.h"
#include "gambol/play/detail/step_table.h"

namespace gambol::mixing {

/// A small move along the ground as steady rates of x, z and turn: the form in which moves can be averaged.
using Twist = Eigen::Vector3d;

struct Binding {
  AnyCurve curve;
  std::optional<AnyCurve> reference;
  int property;  ///< In Target::properties.
};

/// What is worked out once for each of AnimatorSetup::animations.
struct Prepared {
  StepTable steps;
  std::vector<Binding> bindings;
  double reference_time = 0;
  bool moves_root = false;  ///< Whether it has a say in root motion, if only to stand still.
};

/// One play head on one animation.
struct Voice {
  int animation = 0;
  Playback playback;
  bool fresh = true;  ///< It has not moved yet, so a marker right under it is due.
  // The step in hand.
  float share = 1;
  Playback::Controls controls;
  double stride_offset = 0;  ///< Its count of steps less that of the voice that it keeps in step with.
  double from = 0;
  double to = 0;
};

/// What commands name: an animation, with one voice, or a blend space, with one per point.
struct Entry {
  std::string name;
  int layer = 0;
  int space = -1;  ///< In AnimatorSetup::blend_spaces.
  std::optional<BlendWeights> weights;
  std::vector<Voice> voices;
  std::array<Ramp, 2> position;
  /// Entries that cross-fade share a group, and are averaged before they are added. Groups are added in order of
  /// the entry that began them, since rotations do not commute.
  std::pair<int, std::int64_t> group;
  std::int64_t march = 0;  ///< Entries that keep in step share this.

  [[nodiscard]] bool active() const;
  [[nodiscard]] const Voice& heaviest() const;
};

struct LayerState {
  AnimatorLayer definition;
  Ramp weight;
  float step_weight = 1;  ///< For the step in hand.
  float root_mask = 1;
  std::vector<float> masks;  ///< By property.
};

/// What is left of the gap that a switch made.
struct Inertia {
  static constexpr double kLookAhead = 1.0 / 120;  ///< Seconds between the two moments that give velocities.
  double start = 0;
  double length = 0;
  Twist root = Twist::Zero();  ///< Per second.

  [[nodiscard]] bool active(double time) const { return time < start + length; }
  /// Quintics that leave with the gap's value and velocity, and arrive at rest.
  [[nodiscard]] double gap_share(double time) const;
  [[nodiscard]] double drift_share(double time) const;
};

struct AnimatorState {
  AnimatorSetup setup;
  std::vector<Prepared> prepared;
  std::vector<LayerState> layers;
  std::vector<Entry> entries;
  std::map<std::string, int, std::less<>> entry_by_name;

  Target* target = nullptr;
  std::vector<std::unique_ptr<Mixer>> mixers;  ///< By property; null where nothing drives it.

  double clock = 0;
  std::optional<double> last_reading;
  std::size_t next_cue = 0;
  bool recording = false;
  std::int64_t serial = 0;
  std::vector<int> active;  ///< Entries, in the order in which they are mixed.
  Inertia inertia;
  GroundMove placement;
  GroundMove last_move;
  std::vector<AnimationEvent> events;

  std::vector<Voice*> marchers;  ///< Scratch.
  std::vector<float> shares;     ///< Scratch.

  [[nodiscard]] const Animation& animation_of(const Voice& voice) const {
    return setup.animations[voice.animation].animation;
  }
};

// definitions.cpp: names, and what is derived from the setup and the target.

[[nodiscard]] int require_entry(const AnimatorState& state, std::string_view name);
[[nodiscard]] int require_layer(const AnimatorState& state, std::string_view name);
[[nodiscard]] const Animation& require_animation(const AnimatorState& state, std::string_view name);
/// Each of these takes up the item of the setup with that index, or throws and changes nothing.
void define_layer(AnimatorState& state, std::size_t index);
void define_animation(AnimatorState& state, std::size_t index);
void define_blend_space(AnimatorState& state, std::size_t index);
void bind_target(AnimatorState& state, Target& target);
/// Stops everything and sets the clock to 0.
void rewind(AnimatorState& state);

// commands.cpp

/// Throws unless the cue can be performed.
void check_cue(const AnimatorState& state, const Cue& cue);
void perform_cue(AnimatorState& state, const Cue& cue);
void list_active(AnimatorState& state);

// stepping.cpp

/// Fills in every active voice's step as it would be if nothing changed for `seconds`, and moves nothing.
void look_ahead(AnimatorState& state, double seconds);
/// Plays up to `time`, performing the cues on the way.
void play_to(AnimatorState& state, double time, bool report);

// mixing.cpp. Both read the step in hand.

/// Leaves in each mixer its value at the end of the step, without inertia.
void mix_values(AnimatorState& state);
void add_inertia(AnimatorState& state, double time);
[[nodiscard]] Twist mix_root_motion(const AnimatorState& state);
[[nodiscard]] GroundMove to_move(const Twist& twist);

// events.cpp

/// Reports the markers that an entry passes in the step in hand, which starts at the clock's time.
void report_events(AnimatorState& state, const Entry& entry, double seconds);

}  // namespace gambol::mixing
