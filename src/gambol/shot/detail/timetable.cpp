#include "gambol/shot/detail/timetable.h"

#include <bit>
#include <limits>

namespace gambol::detail {
namespace {

using Layer = Timetable::Layer;

constexpr int kStartOrStop = 25;   // Layers.
constexpr int kChangeOfGait = 40;  // Layers excused where one span of a label follows hard on another.

int layer_of(const Clock& clock, double time) { return static_cast<int>(std::lround(clock.frame_at(time))); }

/// Frames that it takes to get from one span to the next, where one of them is a posture.
int passage_between(const LabelSpan& before, const LabelSpan& after, const Repertoire& repertoire) {
  const int frames = repertoire.passages[before.stands ? before.label : kIdle][after.stands ? after.label : kIdle];
  return std::max(frames + kPassageMargin + (before.stands && after.stands ? 0 : kChangeOfGait), kChangeOfGait);
}

/// The layers that each of two spans gives up to the passage between them. The later gives first, and `idle` never.
std::pair<int, int> giving_way(const LabelSpan& before, const LabelSpan& after, const Repertoire& repertoire,
                               const Clock& clock) {
  const auto spare = [&](const LabelSpan& span) {
    return span.label == kIdle ? 0 : (layer_of(clock, span.to) - layer_of(clock, span.from)) / 3;
  };
  const int gap = layer_of(clock, after.from) - layer_of(clock, before.to);
  const int lacking = std::max(passage_between(before, after, repertoire) - gap, 0);
  const int later = std::min(lacking, spare(after));
  return {std::min(lacking - later, spare(before)), later};
}

/// Marks the layers in which the agent gets into a posture, holds it from `first` to `last`, and gets out of it.
void lay_posture(const LabelSpan& span, int first, int last, const Route& route, const Repertoire& repertoire,
                 const Clock& clock, std::vector<Layer>& layers) {
  int setting_out = layer_of(clock, span.from - span.lead);
  const LabelSpan* before = nullptr;
  for (const LabelSpan& other : route.spans) {
    if (other.stands && other.to <= span.from && (before == nullptr || other.to > before->to)) before = &other;
  }
  // With no time to stand between two postures, the agent goes straight from one to the other.
  if (before != nullptr && before->to + before->tail > span.from - span.lead)
    setting_out = layer_of(clock, before->to) + 1 - giving_way(*before, span, repertoire, clock).first;
  const int risen = layer_of(clock, span.to + span.tail);
  if (std::ssize(layers) < risen + 2) layers.resize(risen + 2, Layer(layers.back()));
  for (int index = std::clamp(setting_out, 0, first); index <= risen; ++index) {
    Layer& layer = layers[index];
    if (!layer.spanned) layer.speed = 0;
    layer.spanned = true;
    layer.rises = index > last;
    if (index <= last && (index >= first || layer.labels == 0)) layer.posture = span.label;
  }
}

void lay_spans(const Route& route, const Tables& tables, const Clock& clock, std::vector<Layer>& layers) {
  const Repertoire& repertoire = tables.repertoire;
  for (const LabelSpan& span : route.spans) {
    int first = layer_of(clock, span.from), last = layer_of(clock, span.to);
    for (Layer& layer : std::span(layers).subspan(first, last + 1 - first)) {
      if (span.label <= kRun || span.stands || !layer.spanned) layer.speed = tables.label_speeds[span.label];
      layer.spanned = true;
    }
    // Standing is kept to the frame; of two other spans, the later gives way. The middle third is always kept.
    const int latest_first = first + (last - first) / 3, earliest_last = last - (last - first) / 3;
    const int whole_first = first, whole_last = last;
    if (repertoire.is_posture(span.label) && span.from > span.lead) {
      const int lacking =
          repertoire.passages[kIdle][span.label] + kPassageMargin - static_cast<int>(span.lead * kLibraryRate);
      first = std::clamp(first + lacking, first, latest_first);
    }
    for (const LabelSpan& other : route.spans) {
      if (other.label != span.label && (repertoire.is_posture(span.label) || repertoire.is_posture(other.label))) {
        if (other.to <= span.from)
          first = std::max(first, whole_first + giving_way(other, span, repertoire, clock).second);
        if (other.from >= span.to) last = std::min(last, whole_last - giving_way(span, other, repertoire, clock).first);
        continue;
      }
      if (other.label == span.label || span.label == kIdle || (span.stands && !other.stands)) continue;
      const int other_first = layer_of(clock, other.from), other_last = layer_of(clock, other.to);
      if (other.to <= span.from) first = std::clamp(other_last + kChangeOfGait, first, latest_first);
      if (other.from >= span.to && other.stands) last = std::clamp(other_first - kChangeOfGait, earliest_last, last);
    }
    for (int layer = first; layer <= last; ++layer) layers[layer].labels |= std::uint64_t{1} << span.label;
    if (repertoire.is_posture(span.label)) lay_posture(span, first, last, route, repertoire, clock, layers);
  }
}

/// Slows the layers next to a stand. Otherwise the time that a stop takes would be made up with a dash before it.
void ease_into_stands(std::span<Layer> leg, bool stand_follows) {
  std::vector<int> to_stand(leg.size());
  for (int index = static_cast<int>(leg.size()) - 1, away = stand_follows ? 0 : kStartOrStop; index >= 0; --index)
    to_stand[index] = away = leg[index].speed == 0 ? 0 : away + 1;
  for (int index = 0, away = kStartOrStop; index < std::ssize(leg); ++index) {
    away = leg[index].speed == 0 ? 0 : away + 1;
    leg[index].speed *= static_cast<float>(std::min({away, to_stand[index], kStartOrStop})) / kStartOrStop;
  }
}

/// Where to stand if a leg has more time than the slowest walk needs.
enum class Waiting { Nowhere, First, Last };

/// Sets the speeds of `leg`, the layers between two places with times, so that they add up to its length.
/// `early` says that it has time to spare, whatever that length.
void lay_leg(std::span<Layer> leg, float length, bool early, Waiting waiting, bool stand_follows,
             const Tables& tables) {
  float spanned_metres = 0, free_seconds = 0;
  for (const Layer& layer : leg)
    (layer.spanned ? spanned_metres : free_seconds) += (layer.spanned ? layer.speed : 1) / kLibraryRate;
  const float least = tables.can_stand() ? 0 : tables.slowest_walk;
  const float speed = free_seconds > 0 ? std::clamp((length - spanned_metres) / free_seconds, least,
                                                    std::max(tables.repertoire.top_speed, least))
                                       : 0;
  const bool waits =
      waiting != Waiting::Nowhere && tables.can_stand() && (early || speed < 0.75f * tables.slowest_walk);
  // Starting and stopping take about a second between them.
  const float walking = length < kSamePlace ? 0 : speed * free_seconds / tables.repertoire.usual_speed + 1;
  int to_wait = waits ? static_cast<int>((free_seconds - walking) * kLibraryRate) : 0;
  const float walking_speed = to_wait > 0 ? speed * free_seconds / std::max(walking, 1.0f) : speed;
  for (std::size_t index = 0; index < leg.size(); ++index) {
    Layer& layer = leg[waiting == Waiting::Last ? leg.size() - 1 - index : index];
    if (!layer.spanned) layer.speed = to_wait-- > 0 ? 0 : walking_speed;
  }
  ease_into_stands(leg, stand_follows);
  float metres = 0;
  for (const Layer& layer : leg) metres += layer.speed / kLibraryRate;
  float metres_left = 0, seconds_left = 0;
  for (std::size_t index = leg.size(); index-- > 0;) {
    Layer& layer = leg[index];
    if (metres > 0 && !layer.stands()) layer.speed *= length / metres;
    layer.timed = true;
    layer.metres_left = metres_left;
    layer.seconds_left = seconds_left;
    layer.stretch_length = std::max(length, 0.3f);
    layer.layers_left = static_cast<int>(leg.size() - 1 - index);
    metres_left += layer.speed / kLibraryRate;
    seconds_left += layer.speed > 0 ? 1.0f / kLibraryRate : 0;
  }
}

/// The speed on the level that leaves a leg the time that its stairs take, and whether it must also wait.
std::pair<float, bool> speed_beside_stairs(const Route& route, const Goal& from, const Goal& to,
                                           std::span<const Layer> leg, const Tables& tables) {
  const float metres = route.effort(from.along, to.along, 0), stairs = route.effort(from.along, to.along, 1) - metres;
  if (stairs <= 0) return {0, false};
  const auto moving = static_cast<float>(std::ranges::count_if(leg, std::not_fn(&Layer::stands))) / kLibraryRate;
  const float speed = metres / std::max(moving - stairs, 0.1f);
  if (speed < 0.75f * tables.slowest_walk && moving > stairs) return {tables.repertoire.usual_speed, true};
  return {std::min(std::max(speed, tables.slowest_walk), std::max(tables.repertoire.top_speed, 0.1f)), false};
}

void lay_legs(const Route& route, const Tables& tables, Timetable& table) {
  const Goal* before = nullptr;
  int first = 0;
  for (std::size_t index = 0; index < route.goals.size(); ++index) {
    const Goal& goal = route.goals[index];
    if (!goal.at || !goal.time) continue;
    const int last = table.dues[index].layer;
    const bool stand_follows = table.layer(last + 2).stands();
    if (before != nullptr && last > first) {
      const auto leg = std::span(table.layers).subspan(first + 1, last - first);
      const bool stood_before = leg[0].stands();
      const bool waits_last = stand_follows || (!stood_before && goal.along >= route.goals.back().along);
      const auto [stair_speed, early] = speed_beside_stairs(route, *before, goal, leg, tables);
      lay_leg(leg, route.effort(before->along, goal.along, stair_speed), early,
              goal.paced   ? Waiting::Nowhere
              : waits_last ? Waiting::Last
                           : Waiting::First,
              stand_follows, tables);
      for (Layer& layer : leg) {
        layer.due_along = goal.along;
        layer.stair_speed = stair_speed;
        layer.stops_there = tables.can_stand() && (stand_follows || leg.back().speed == 0);
      }
      // Before its first place, an agent is already doing what it will do there.
      for (int layer = 0; before->along == 0 && layer <= first; ++layer)
        if (!table.layers[layer].spanned && !table.layers[layer].timed) table.layers[layer].speed = leg[0].speed;
    }
    before = &goal;
    first = last;
  }
}

void look_ahead_to_labels(const Tables& tables, std::vector<Layer>& layers) {
  for (std::size_t index = layers.size() - 1; index-- > 0;) {
    const Layer& next = layers[index + 1];
    Layer& layer = layers[index];
    if (const std::uint64_t starting = next.labels & ~layer.labels; starting != 0) {
      layer.coming_label = std::countr_zero(starting);
    } else if (tables.can_stand() && ((next.speed == 0 && layer.speed > 0 && (layer.timed || next.posture < 0)) ||
                                      (layer.rises && !next.spanned && next.timed))) {
      layer.coming_label = kIdle;
    } else {
      layer.coming_label = next.coming_label;
      layer.layers_to_label = next.layers_to_label;
    }
    ++layer.layers_to_label;
  }
}

}  // namespace

Timetable::Timetable(const Route& route, const Tables& tables, const Clock& clock)
    : dues(route.goals.size() + 1),
      least_layers(static_cast<int>(std::ceil(clock.frame_at(route.last_time()) - 1e-3)) + 1) {
  dues.back().deadline = std::numeric_limits<int>::max();
  int actions = 0;
  for (std::size_t index = route.goals.size(); index-- > 0;) {
    const Goal& goal = route.goals[index];
    const int layer = goal.time ? layer_of(clock, *goal.time) : -1;
    const int deadline = layer < 0 ? dues[index + 1].deadline : layer + (goal.label >= 0 ? kPeakSlack : 0);
    dues[index] = {layer, deadline, goal.label >= 0 ? static_cast<int>(index) : dues[index + 1].labelled};
    actions += goal.label >= 0 ? 1 : 0;
  }
  const float usual = tables.repertoire.usual_speed;
  most_layers = least_layers +
                static_cast<int>((2 * route.effort(0, route.goals.back().along, usual) / usual + 8 * (1 + actions)) *
                                 kLibraryRate);
  layers.assign(least_layers + 3, {.speed = usual});
  lay_spans(route, tables, clock, layers);
  lay_legs(route, tables, *this);
  look_ahead_to_labels(tables, layers);
}

}  // namespace gambol::detail
