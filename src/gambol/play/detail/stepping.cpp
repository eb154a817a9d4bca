// Moves play heads. Whatever is summed over time is summed in short steps on a grid of the clock, with the exact
// means of the weights, so that the result does not depend on how the caller cuts time up.

#include <limits>

#include "gambol/play/detail/animator_state.h"
#include "gambol/play/detail/checks.h"

namespace gambol::mixing {
namespace {

using detail::kInstant;

constexpr double kGridRate = 120;

/// Never quite 0, so that heads that nobody sees still keep in step with one another.
double pull_of(const Voice& voice) { return voice.share * voice.controls.fade + 1e-9; }

/// Lists the voices that keep in step with `entry`'s. With footfalls about, one that has none, such as an idle, is
/// free.
void list_marchers(AnimatorState& state, const Entry& entry) {
  auto& marchers = state.marchers;
  marchers.clear();
  for (const int index : state.active) {
    Entry& other = state.entries[index];
    if (other.march != entry.march) continue;
    for (Voice& voice : other.voices) {
      const Playback& playback = voice.playback;
      const bool loose =
          other.space >= 0 && !state.setup.blend_spaces[other.space].in_step && &voice != &other.heaviest();
      if (!loose && playback.state() != PlayState::Stopped && playback.duration() > 0 && !playback.finished() &&
          playback.ending() != Extrapolation::Oscillate)
        marchers.push_back(&voice);
    }
  }
  const auto has_footfalls = [&](const Voice* voice) { return state.prepared[voice->animation].steps.has_footfalls(); };
  if (std::ranges::any_of(marchers, has_footfalls)) std::erase_if(marchers, std::not_fn(has_footfalls));
}

/// Brings the marchers to the heaviest one's place in its stride, and moves all by as many steps.
/// A step takes the weighted mean of their own times for it, so blended feet keep pace with the blended root.
void march(AnimatorState& state) {
  auto& marchers = state.marchers;
  if (marchers.size() < 2) return;
  const Voice* leader = *std::ranges::max_element(marchers, {}, [](const Voice* voice) { return pull_of(*voice); });
  std::erase_if(marchers, [&](const Voice* voice) { return voice->playback.state() != leader->playback.state(); });
  const auto table = [&](const Voice* voice) -> const StepTable& { return state.prepared[voice->animation].steps; };
  const double start = table(leader).steps_at(leader->from);
  double travel = 0;
  for (Voice* voice : marchers) {
    voice->stride_offset = 2 * std::round((table(voice).steps_at(voice->from) - start) / 2);
    if (voice->playback.ending() != Extrapolation::Repeat && table(voice).head_at(start + voice->stride_offset) < -1e-6)
      voice->stride_offset += 2;
    if (voice != leader) voice->from = table(voice).head_at(start + voice->stride_offset);
    travel += pull_of(*voice) * voice->controls.travel;
  }
  constexpr int kMostSteps = 64;  // In one step of the grid. Any more go at the pace of the last.
  double steps = start;
  for (int count = 1; travel != 0; ++count) {
    const double step = travel > 0 ? std::floor(steps) : std::ceil(steps) - 1, edge = travel > 0 ? step + 1 : step;
    double length = 0;
    for (const Voice* voice : marchers) length += pull_of(*voice) * table(voice).length_of(step + voice->stride_offset);
    if (std::abs(travel) <= std::abs(edge - steps) * length || count == kMostSteps) {
      steps += travel / length;
      break;
    }
    travel -= (edge - steps) * length;
    steps = edge;
  }
  for (Voice* voice : marchers)
    voice->to = steps == start ? voice->from : table(voice).head_at(steps + voice->stride_offset);
}

/// Plans the step from each voice's `controls`.
void plan(AnimatorState& state) {
  for (const int index : state.active) {
    for (Voice& voice : state.entries[index].voices) {
      voice.from = voice.playback.head();
      voice.to = voice.from + voice.controls.travel;
    }
  }
  for (auto index = state.active.begin(); index != state.active.end(); ++index) {
    const Entry& entry = state.entries[*index];
    if (std::any_of(state.active.begin(), index, [&](int seen) { return state.entries[seen].march == entry.march; }))
      continue;
    list_marchers(state, entry);
    march(state);
  }
}

void share_out(AnimatorState& state, Entry& entry, double x, double y) {
  if (!entry.weights) return;
  state.shares.resize(entry.voices.size());
  entry.weights->at({static_cast<float>(x), static_cast<float>(y)}, state.shares);
  for (std::size_t point = 0; point < entry.voices.size(); ++point) entry.voices[point].share = state.shares[point];
}

void step(AnimatorState& state, double seconds, bool report) {
  for (LayerState& layer : state.layers) layer.step_weight = static_cast<float>(layer.weight.advance(seconds));
  for (const int index : state.active) {
    Entry& entry = state.entries[index];
    share_out(state, entry, entry.position[0].advance(seconds), entry.position[1].advance(seconds));
    for (Voice& voice : entry.voices) voice.controls = voice.playback.advance_controls(seconds);
  }
  plan(state);

  const double carried = state.inertia.gap_share(state.clock + seconds / 2) * seconds;
  const GroundMove move = to_move(mix_root_motion(state) + state.inertia.root * carried);
  state.placement = state.placement * move;
  if (report) state.last_move = state.last_move * move;

  bool some_stopped = false;
  for (const int index : state.active) {
    Entry& entry = state.entries[index];
    if (report) report_events(state, entry, seconds);
    for (Voice& voice : entry.voices) {
      voice.fresh = voice.fresh && voice.to == voice.from && voice.playback.state() != PlayState::Playing;
      voice.playback.move_to(voice.to);
    }
    some_stopped = some_stopped || !entry.active();
  }
  if (some_stopped) list_active(state);
}

/// When the next step must end. Where nothing is summed and no weight changes, one step can be of any length.
double end_of_step(const AnimatorState& state) {
  constexpr double kNever = std::numeric_limits<double>::infinity();
  double settles = kNever;
  const auto heed = [&](double seconds) { settles = seconds > kInstant ? std::min(settles, seconds) : settles; };
  bool summing = false;
  heed(state.inertia.start + state.inertia.length - state.clock);
  for (const LayerState& layer : state.layers) heed(layer.weight.seconds_left());
  for (const int index : state.active) {
    const Entry& entry = state.entries[index];
    heed(entry.position[0].seconds_left());
    for (const Voice& voice : entry.voices) {
      heed(voice.playback.seconds_to_settle());
      summing = summing || entry.space >= 0 || state.animation_of(voice).root_track().has_value();
    }
  }
  if (!summing && settles == kNever) return kNever;
  return std::min(state.clock + settles, (std::floor(state.clock * kGridRate + 1e-4) + 1) / kGridRate);
}

}  // namespace

void look_ahead(AnimatorState& state, double seconds) {
  for (LayerState& layer : state.layers) layer.step_weight = static_cast<float>(layer.weight.value());
  for (const int index : state.active) {
    Entry& entry = state.entries[index];
    share_out(state, entry, entry.position[0].value(), entry.position[1].value());
    for (Voice& voice : entry.voices) {
      const Playback& playback = voice.playback;
      voice.controls = {playback.state() == PlayState::Playing ? playback.speed() * seconds : 0, playback.fade(),
                        playback.amount()};
    }
  }
  plan(state);
}

void play_to(AnimatorState& state, double time, bool report) {
  const std::vector<Cue>& cues = state.setup.cues;
  while (true) {
    while (state.next_cue < cues.size() && cues[state.next_cue].time <= state.clock + kInstant)
      perform_cue(state, cues[state.next_cue++]);
    if (state.clock >= time) return;
    double until = std::min(time, end_of_step(state));
    if (state.next_cue < cues.size()) until = std::min(until, cues[state.next_cue].time);
    if (until <= state.clock) until = std::nextafter(state.clock, time);
    step(state, until - state.clock, report);
    state.clock = until;
  }
}

}  // namespace gambol::mixing
