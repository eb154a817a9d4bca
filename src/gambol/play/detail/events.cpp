#include "gambol/play/detail/animator_state.h"
#include "gambol/play/detail/checks.h"

namespace gambol::mixing {
namespace {

using detail::kInstant;

constexpr std::size_t kMostEvents = 1'000'000;

/// Calls `visit` with each of `first` + k * `period` that a head passes: the end counts and the start does not.
/// A period of 0 stands for `first` alone.
template <class Visit>
void for_each_pass(double first, double period, double from, double to, const Visit& visit) {
  const double way = to < from ? -1 : 1;
  // Neighbouring steps compute the same number for the time that they share, so no pass is lost or told twice.
  const auto reached = [&](double head) {
    const double ahead = way * (head - first) + kInstant;
    return period > 0 ? std::floor(ahead / period) : (ahead >= 0 ? 0.0 : -1.0);
  };
  const double before = reached(from);
  const auto passes = static_cast<std::size_t>(std::min(reached(to) - before, 2.0 * kMostEvents));
  for (std::size_t pass = 1; pass <= passes; ++pass) visit(first + way * (before + static_cast<double>(pass)) * period);
}

}  // namespace

void report_events(AnimatorState& state, const Entry& entry, double seconds) {
  const Voice& voice = entry.heaviest();
  const Animation& animation = state.animation_of(voice);
  if (voice.playback.state() != PlayState::Playing) return;
  const double duration = animation.duration(), to = voice.playback.limited(voice.to);
  const Extrapolation ending = animation.ending();
  const double period = duration * (ending == Extrapolation::Repeat ? 1 : ending == Extrapolation::Oscillate ? 2 : 0);
  const auto weight =
      static_cast<float>(voice.controls.fade * voice.controls.amount) * state.layers[entry.layer].step_weight;
  for (const Marker& marker : animation.markers()) {
    const double time = marker.time - animation.from();
    if (time < -kInstant || time > duration + kInstant) continue;
    const auto report = [&](double head) {
      if (state.events.size() >= kMostEvents)
        throw Error(fmt::format("animation \"{}\" passes over {} markers in one step", entry.name, kMostEvents),
                    "take shorter steps, or lengthen its loop");
      const double fraction = voice.to == voice.from ? 0 : (head - voice.from) / (voice.to - voice.from);
      state.events.push_back({marker.name, entry.name, state.clock + seconds * std::clamp(fraction, 0.0, 1.0), weight});
    };
    if (voice.fresh && std::abs(voice.playback.folded(voice.from) - time) <= kInstant) report(voice.from);
    for_each_pass(time, period, voice.from, to, report);
    if (ending == Extrapolation::Oscillate && time > kInstant && time < duration - kInstant)
      for_each_pass(period - time, period, voice.from, to, report);
  }
}

}  // namespace gambol::mixing
