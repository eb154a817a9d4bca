#include <tuple>

#include "gambol/play/detail/animator_state.h"
#include "gambol/play/detail/checks.h"

namespace gambol::mixing {
namespace {

/// The points of a blend space keep their own speeds and amounts, which its commands scale.
const Playback& scale_of(const AnimatorState& state, const Entry& entry, const Voice& voice) {
  static const Playback unscaled;
  return entry.space >= 0 ? static_cast<const Playback&>(state.animation_of(voice)) : unscaled;
}

void fade_in(AnimatorState& state, Entry& entry, double seconds) {
  if (!entry.active()) {
    entry.group = {static_cast<int>(&entry - state.entries.data()), ++state.serial};
    entry.march = state.serial;
  }
  for (Voice& voice : entry.voices) {
    const double head = voice.playback.head();
    const bool stopped = voice.playback.state() == PlayState::Stopped;
    voice.playback.fade_in(seconds);
    voice.fresh = voice.fresh || stopped || voice.playback.head() != head;
  }
}

bool has_footfalls(const AnimatorState& state, const Entry& entry) {
  return std::ranges::any_of(entry.voices,
                             [&](const Voice& voice) { return state.prepared[voice.animation].steps.has_footfalls(); });
}

bool loops(const Entry& entry) {
  return std::ranges::all_of(entry.voices,
                             [](const Voice& voice) { return voice.playback.ending() == Extrapolation::Repeat; });
}

/// The entries that a transition to `next` takes away.
std::vector<Entry*> find_leaving(AnimatorState& state, const Entry& next, const std::string& from_name) {
  const Entry* from = from_name.empty() ? nullptr : &state.entries[require_entry(state, from_name)];
  std::vector<Entry*> leaving;
  for (const int index : state.active) {
    Entry& entry = state.entries[index];
    const auto grouped_with = [&](const Entry& other) { return other.active() && other.group == entry.group; };
    const bool leaves = from == nullptr ? entry.layer == next.layer : grouped_with(*from) || grouped_with(next);
    if (leaves && &entry != &next) leaving.push_back(&entry);
  }
  return leaving;
}

bool is_under_way(const Entry& next, const std::vector<Entry*>& leaving) {
  const Playback& playback = next.heaviest().playback;
  return playback.state() == PlayState::Playing && !playback.fading_out() &&
         std::ranges::all_of(leaving, [](const Entry* entry) { return entry->heaviest().playback.fading_out(); });
}

/// Starts `next` with no weight, in the group of the heaviest entry that is leaving and perhaps in step with it.
void join(AnimatorState& state, Entry& next, const std::vector<Entry*>& leaving, std::optional<bool> in_step) {
  const Entry& leader = **std::ranges::max_element(leaving, {}, [&](const Entry* entry) {
    return std::pair(has_footfalls(state, *entry), entry->heaviest().playback.fade());
  });
  fade_in(state, next, 1);
  if (leader.layer == next.layer) next.group = leader.group;
  if (!in_step.value_or(loops(next) && has_footfalls(state, next) && has_footfalls(state, leader))) return;
  next.march = leader.march;
  list_active(state);
  look_ahead(state, 0);
  for (Voice& voice : next.voices) voice.playback.seek(voice.from);
}

void cross_fade(AnimatorState& state, Entry& next, const std::vector<Entry*>& leaving, double seconds,
                std::optional<bool> in_step) {
  if (!next.active() && !leaving.empty()) join(state, next, leaving, in_step);
  fade_in(state, next, seconds);
  for (Entry* entry : leaving)
    for (Voice& voice : entry->voices) voice.playback.fade_out(seconds);
  list_active(state);
}

/// Gives each mixer its value now and a moment on, and returns the root's velocity.
Twist measure(AnimatorState& state, void (Mixer::*take)(int)) {
  for (const int moment : {0, 1}) {
    look_ahead(state, moment * Inertia::kLookAhead);
    mix_values(state);
    add_inertia(state, state.clock + moment * Inertia::kLookAhead);
    for (const auto& mixer : state.mixers)
      if (mixer) (*mixer.*take)(moment);
  }
  return mix_root_motion(state) / Inertia::kLookAhead + state.inertia.root * state.inertia.gap_share(state.clock);
}

void transition(AnimatorState& state, Entry& next, const Cue& cue) {
  const std::vector<Entry*> leaving = find_leaving(state, next, cue.from);
  if (is_under_way(next, leaving) && cue.seconds > 0) return;
  if (cue.action == CueAction::CrossFade || cue.seconds == 0) {
    cross_fade(state, next, leaving, cue.seconds, cue.in_step);
    return;
  }
  const Twist old_velocity = measure(state, &Mixer::keep_old);
  state.inertia = {};
  cross_fade(state, next, leaving, 0, cue.in_step);
  const Twist new_velocity = measure(state, &Mixer::compare_new);
  state.inertia = {state.clock, cue.seconds, old_velocity - new_velocity};
}

void command_voice(Playback& playback, const Playback& scale, const Cue& cue) {
  switch (cue.action) {
    case CueAction::Pause:
      return playback.pause();
    case CueAction::Stop:
      return playback.stop();
    case CueAction::Seek:
      return playback.seek(cue.value);
    case CueAction::Speed:
      return playback.set_speed(cue.value * scale.speed(), cue.seconds);
    case CueAction::Amount:
      return playback.set_amount(cue.value * scale.amount(), cue.seconds);
    case CueAction::FadeOut:
      return playback.fade_out(cue.seconds);
    default:
      return;
  }
}

}  // namespace

bool Entry::active() const {
  return std::ranges::any_of(voices, [](const Voice& voice) { return voice.playback.state() != PlayState::Stopped; });
}

const Voice& Entry::heaviest() const { return *std::ranges::max_element(voices, {}, &Voice::share); }

void list_active(AnimatorState& state) {
  state.active.clear();
  for (int index = 0; index < std::ssize(state.entries); ++index)
    if (state.entries[index].active()) state.active.push_back(index);
  std::ranges::sort(state.active, {}, [&](int index) {
    return std::tuple(state.entries[index].layer, state.entries[index].group, index);
  });
}

void check_cue(const AnimatorState& state, const Cue& cue) {
  detail::require_seconds(cue.time, "the time of a cue");
  detail::require_seconds(cue.seconds, "the length of a change");
  detail::require_finite(cue.value, "the value of a cue");
  detail::require_finite(cue.position.norm(), "a position");
  if (cue.action == CueAction::Place) return;
  if (cue.action == CueAction::LayerWeight) {
    (void)require_layer(state, cue.name);
    return detail::require_between(cue.value, 0, 1, "the weight of a layer");
  }
  const Entry& entry = state.entries[require_entry(state, cue.name)];
  if (!cue.from.empty()) (void)require_entry(state, cue.from);
  if (cue.action == CueAction::Position && entry.space < 0)
    throw Error(fmt::format("\"{}\" is an animation, and has no position", cue.name), "name a blend space");
  for (const Voice& voice : entry.voices) {
    Playback trial = voice.playback;
    command_voice(trial, scale_of(state, entry, voice), cue);
  }
}

void perform_cue(AnimatorState& state, const Cue& cue) {
  if (cue.action == CueAction::Place) {
    state.placement = {cue.position.x(), cue.position.y(), cue.value};
    return;
  }
  if (cue.action == CueAction::LayerWeight)
    return state.layers[require_layer(state, cue.name)].weight.send(cue.value, cue.seconds);
  Entry& entry = state.entries[require_entry(state, cue.name)];
  // What is stopped gets no steps, and nobody sees it change.
  const double seconds = entry.active() ? cue.seconds : 0;
  switch (cue.action) {
    case CueAction::Play:
    case CueAction::FadeIn:
      fade_in(state, entry, cue.seconds);
      break;
    case CueAction::CrossFade:
    case CueAction::Switch:
      transition(state, entry, cue);
      break;
    case CueAction::Position:
      for (int axis = 0; axis < 2; ++axis) entry.position[axis].send(cue.position[axis], seconds);
      break;
    default:
      for (Voice& voice : entry.voices)
        command_voice(voice.playback, scale_of(state, entry, voice),
                      {.action = cue.action, .seconds = seconds, .value = cue.value});
  }
  list_active(state);
}

}  // namespace gambol::mixing
