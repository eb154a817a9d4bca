#include "gambol/play/animator.h"

#include "gambol/play/detail/animator_state.h"
#include "gambol/play/detail/checks.h"

namespace gambol {
namespace {

using mixing::AnimatorState;

/// Appends to one of the setup's lists, and takes the item back if it is refused.
template <class Item>
void append(AnimatorState& state, std::vector<Item>& list, Item item, void (*define)(AnimatorState&, std::size_t)) {
  state.events.clear();
  list.push_back(std::move(item));
  try {
    define(state, list.size() - 1);
  } catch (...) {
    list.pop_back();
    throw;
  }
}

void check_base(const AnimatorState& state, const PoseOf& pose) try {
  (void)mixing::require_animation(state, pose.animation);
  detail::require_seconds(pose.time, "its time");
} catch (const Error& error) {
  throw error.within({.place = "base"});
}

void check_replay(double time) {
  detail::require_between(time, 0, Animator::kLongestStep, "the time to play again to");
}

void replay(AnimatorState& state, double time) {
  check_replay(time);
  mixing::rewind(state);
  mixing::play_to(state, time, false);
}

void write_target(AnimatorState& state) {
  mixing::look_ahead(state, 0);
  if (state.target == nullptr) return;
  mixing::mix_values(state);
  mixing::add_inertia(state, state.clock);
  for (const auto& mixer : state.mixers)
    if (mixer) mixer->write();
  state.target->finish(state.placement);
}

Cue transition_cue(CueAction action, const std::string& name, double seconds, const FadeOptions& transition) {
  return {.action = action, .name = name, .seconds = seconds, .from = transition.from, .in_step = transition.in_step};
}

}  // namespace

Animator::Animator(AnimatorSetup setup) : state_(std::make_unique<AnimatorState>()) {
  AnimatorState& state = *state_;
  state.setup = std::move(setup);
  state.layers.push_back({{kMainLayer, LayerMode::Additive}, Ramp(1)});
  for (std::size_t index = 0; index < state.setup.layers.size(); ++index) mixing::define_layer(state, index);
  for (std::size_t index = 0; index < state.setup.animations.size(); ++index) mixing::define_animation(state, index);
  for (std::size_t index = 0; index < state.setup.blend_spaces.size(); ++index)
    mixing::define_blend_space(state, index);
  if (state.setup.base) check_base(state, *state.setup.base);
  for (std::size_t index = 0; index < state.setup.cues.size(); ++index) {
    try {
      mixing::check_cue(state, state.setup.cues[index]);
    } catch (const Error& error) {
      throw error.within({.place = fmt::format("cues[{}]", index)});
    }
  }
  std::ranges::stable_sort(state.setup.cues, {}, &Cue::time);
  mixing::play_to(state, 0, false);
}

Animator::Animator(Animator&&) noexcept = default;
Animator& Animator::operator=(Animator&&) noexcept = default;
Animator::~Animator() = default;

void Animator::add(const std::string& name, Animation animation, const std::string& layer,
                   std::optional<PoseOf> reference) {
  append(*state_, state_->setup.animations, {name, std::move(animation), layer, std::move(reference)},
         mixing::define_animation);
}

void Animator::add_blend_space(BlendSpace space) {
  append(*state_, state_->setup.blend_spaces, std::move(space), mixing::define_blend_space);
}

void Animator::add_layer(AnimatorLayer layer) {
  append(*state_, state_->setup.layers, std::move(layer), mixing::define_layer);
}

void Animator::set_base(PoseOf pose) {
  check_base(*state_, pose);
  state_->setup.base = std::move(pose);
  if (state_->target != nullptr) bind(*state_->target);
}

const AnimatorSetup& Animator::setup() const { return state_->setup; }

void Animator::bind(Target& target) {
  mixing::bind_target(*state_, target);
  // A switch among the opening cues measured its gap on no target, or on another.
  if (state_->clock == 0) replay(*state_, 0);
}

void Animator::play(const std::string& name) { perform({.action = CueAction::Play, .name = name}); }
void Animator::pause(const std::string& name) { perform({.action = CueAction::Pause, .name = name}); }
void Animator::stop(const std::string& name) { perform({.action = CueAction::Stop, .name = name}); }
void Animator::seek(const std::string& name, double seconds) {
  perform({.action = CueAction::Seek, .name = name, .value = seconds});
}
void Animator::set_speed(const std::string& name, double speed, double over_seconds) {
  perform({.action = CueAction::Speed, .name = name, .seconds = over_seconds, .value = speed});
}
void Animator::set_amount(const std::string& name, double amount, double over_seconds) {
  perform({.action = CueAction::Amount, .name = name, .seconds = over_seconds, .value = amount});
}
void Animator::fade_in(const std::string& name, double seconds) {
  perform({.action = CueAction::FadeIn, .name = name, .seconds = seconds});
}
void Animator::fade_out(const std::string& name, double seconds) {
  perform({.action = CueAction::FadeOut, .name = name, .seconds = seconds});
}
void Animator::cross_fade(const std::string& name, double seconds, const FadeOptions& transition) {
  perform(transition_cue(CueAction::CrossFade, name, seconds, transition));
}
void Animator::switch_to(const std::string& name, double seconds, const FadeOptions& transition) {
  perform(transition_cue(CueAction::Switch, name, seconds, transition));
}
void Animator::set_position(const std::string& blend_space, const Vec2& position, double over_seconds) {
  perform({.action = CueAction::Position, .name = blend_space, .seconds = over_seconds, .position = position});
}
void Animator::set_layer_weight(const std::string& layer, double weight, double over_seconds) {
  perform({.action = CueAction::LayerWeight, .name = layer, .seconds = over_seconds, .value = weight});
}
void Animator::place(const GroundMove& placement) {
  perform({.action = CueAction::Place,
           .value = placement.heading,
           .position = {static_cast<float>(placement.x), static_cast<float>(placement.z)}});
}

void Animator::perform(Cue cue) {
  cue.time = state_->clock;
  if (state_->recording || state_->clock == 0) return schedule(std::move(cue));
  mixing::check_cue(*state_, cue);
  mixing::perform_cue(*state_, cue);
}

void Animator::schedule(Cue cue) {
  AnimatorState& state = *state_;
  mixing::check_cue(state, cue);
  const bool past = cue.time < state.clock - detail::kInstant;
  if (past) check_replay(state.clock);
  std::vector<Cue>& cues = state.setup.cues;
  const auto first = cues.begin() + (past ? 0 : static_cast<std::ptrdiff_t>(state.next_cue));
  const auto place = std::ranges::upper_bound(first, cues.end(), cue.time, {}, &Cue::time);
  cues.insert(place, std::move(cue));
  if (past)
    replay(state, state.clock);
  else
    mixing::play_to(state, state.clock, false);
}

void Animator::set_recording(bool recording) { state_->recording = recording; }

void Animator::advance(double seconds) {
  detail::require_seconds(seconds, "a step");
  advance_to(state_->clock + seconds);
}

void Animator::advance_to(double time) {
  AnimatorState& state = *state_;
  detail::require_between(time, 0, state.clock + kLongestStep, "the time to move the clock to");
  state.events.clear();
  state.last_move = {};
  if (time < state.clock - detail::kInstant) {
    replay(state, time);
  } else {
    mixing::play_to(state, time, true);
    if (!std::ranges::is_sorted(state.events, {}, &AnimationEvent::time))
      std::ranges::stable_sort(state.events, {}, &AnimationEvent::time);
  }
  write_target(state);
}

void Animator::animate_at(double clock_reading) {
  detail::require_finite(clock_reading, "the clock's reading");
  const double seconds = std::max(clock_reading - state_->last_reading.value_or(clock_reading), 0.0);
  state_->last_reading = clock_reading;
  advance(std::min(seconds, kLongestStep));
}

double Animator::time() const { return state_->clock; }

const Playback& Animator::playback(const std::string& name) const {
  return state_->entries[mixing::require_entry(*state_, name)].heaviest().playback;
}

double Animator::weight(const std::string& name) const {
  const int named = mixing::require_entry(*state_, name);
  double sum = 0;
  for (const int index : state_->active) {
    const mixing::Entry& entry = state_->entries[index];
    for (const mixing::Voice& voice : entry.voices)
      if (index == named || state_->setup.animations[voice.animation].name == name)
        sum +=
            voice.share * voice.playback.fade() * voice.playback.amount() * state_->layers[entry.layer].weight.value();
  }
  return sum;
}

double Animator::layer_weight(const std::string& layer) const {
  return state_->layers[mixing::require_layer(*state_, layer)].weight.value();
}

Vec2 Animator::position(const std::string& blend_space) const {
  const auto& [x, y] = state_->entries[mixing::require_entry(*state_, blend_space)].position;
  return {static_cast<float>(x.value()), static_cast<float>(y.value())};
}

std::span<const AnimationEvent> Animator::events() const { return state_->events; }
GroundMove Animator::root_motion() const { return state_->last_move; }
GroundMove Animator::placement() const { return state_->placement; }

}  // namespace gambol
