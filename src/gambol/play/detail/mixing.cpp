#include "gambol/play/detail/animator_state.h"

namespace gambol::mixing {
namespace {

/// Calls `visit(layer, entries)` for each run of active entries that is averaged: a group, or all of an override layer.
template <class Visit>
void for_each_group(const AnimatorState& state, const Visit& visit) {
  for (auto first = state.active.begin(); first != state.active.end();) {
    const Entry& entry = state.entries[*first];
    const LayerState& layer = state.layers[entry.layer];
    const auto last = std::find_if(first, state.active.end(), [&](int index) {
      const Entry& other = state.entries[index];
      return other.layer != entry.layer || (layer.definition.mode == LayerMode::Additive && other.group != entry.group);
    });
    visit(layer, std::span(first, last));
    first = last;
  }
}

/// An additive layer averages changes that `amount` has scaled. An override layer has no changes, so there it weighs.
double weight_of(const Voice& voice, bool additive) {
  return voice.share * voice.controls.fade * (additive ? 1 : std::max(voice.controls.amount, 0.0));
}

/// How much longer an arc is than its chord. No step of the grid turns so far that the limit matters to a blend.
double arc_over_chord(double half_turn) {
  const double angle = std::min(std::abs(half_turn), 1.5);
  return angle < 1e-9 ? 1 : angle / std::sin(angle);
}

Twist to_twist(const GroundMove& move) {
  const GroundMove chord = GroundMove{0, 0, -move.heading / 2} * GroundMove{move.x, move.z, 0};
  const double stretch = arc_over_chord(move.heading / 2);
  return {chord.x * stretch, chord.z * stretch, move.heading};
}

}  // namespace

GroundMove to_move(const Twist& twist) {
  const double half_turn = twist.z() / 2, stretch = arc_over_chord(half_turn);
  return GroundMove{0, 0, half_turn} * GroundMove{twist.x() / stretch, twist.y() / stretch, half_turn};
}

void mix_values(AnimatorState& state) {
  for (const auto& mixer : state.mixers)
    if (mixer) mixer->begin();
  for_each_group(state, [&](const LayerState& layer, std::span<const int> entries) {
    if (layer.step_weight == 0) return;
    const bool additive = layer.definition.mode == LayerMode::Additive;
    for (const int index : entries) {
      for (const Voice& voice : state.entries[index].voices) {
        const Prepared& prepared = state.prepared[voice.animation];
        Contribution part{.at = state.animation_of(voice).curve_time(voice.playback.limited(voice.to)),
                          .weight = static_cast<float>(weight_of(voice, additive)),
                          .additive = additive,
                          .amount = static_cast<float>(voice.controls.amount),
                          .reference_time = prepared.reference_time};
        if (part.weight <= 0) continue;
        for (const Binding& binding : prepared.bindings) {
          part.reference = binding.reference ? &*binding.reference : nullptr;
          if (layer.masks[binding.property] > 0) state.mixers[binding.property]->gather(binding.curve, part);
        }
      }
    }
    for (std::size_t property = 0; property < state.mixers.size(); ++property)
      if (const auto& mixer = state.mixers[property]) mixer->merge(additive, layer.step_weight * layer.masks[property]);
  });
}

double Inertia::gap_share(double time) const {
  if (!active(time)) return 0;
  const double u = (time - start) / length;
  return 1 - u * u * u * (10 - u * (15 - 6 * u));
}

double Inertia::drift_share(double time) const {
  if (!active(time)) return 0;
  const double u = (time - start) / length;
  return (time - start) / kLookAhead * (1 - u) * (1 - u) * (1 - u) * (1 + 3 * u);
}

void add_inertia(AnimatorState& state, double time) {
  if (!state.inertia.active(time)) return;
  const auto gap = static_cast<float>(state.inertia.gap_share(time));
  const auto drift = static_cast<float>(state.inertia.drift_share(time));
  for (const auto& mixer : state.mixers)
    if (mixer) mixer->add_inertia(gap, drift);
}

// Each animation's move is taken in its own frame, so walks that were recorded facing different ways agree.
Twist mix_root_motion(const AnimatorState& state) {
  Twist result = Twist::Zero();
  for_each_group(state, [&](const LayerState& layer, std::span<const int> entries) {
    const bool additive = layer.definition.mode == LayerMode::Additive;
    Twist sum = Twist::Zero();
    double total = 0;
    for (const int index : entries) {
      for (const Voice& voice : state.entries[index].voices) {
        const double weight = weight_of(voice, additive);
        if (weight <= 0 || !state.prepared[voice.animation].moves_root) continue;
        const Twist twist = to_twist(state.animation_of(voice).root_motion(voice.from, voice.to));
        sum += twist * (additive ? weight * voice.controls.amount : weight);
        total += weight;
      }
    }
    if (total == 0) return;
    const double share = std::min(total, 1.0) * layer.step_weight * layer.root_mask;
    result = result * (additive ? 1 : 1 - share) + sum * (share / total);
  });
  return result;
}

}  // namespace gambol::mixing
