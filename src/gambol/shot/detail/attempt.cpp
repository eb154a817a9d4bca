#include "gambol/shot/detail/attempt.h"

#include <fmt/core.h>

#include "gambol/shot/detail/search.h"

namespace gambol::detail {
namespace {

constexpr float kStretchAlone = 0.06f;  // Past this, people change their cadence as well as their stride.
constexpr double kMostTempo = 0.15;
constexpr int kLabelSlack = 3;  // Frames of a span that may lack its label.
constexpr int kFollowThrough = 12;

/// FNV-1a, which unlike std::hash is the same everywhere.
std::uint64_t seed_for(std::uint64_t seed, std::string_view name) {
  std::uint64_t hash = 0xCBF29CE484222325 ^ seed;
  for (const unsigned char letter : name) hash = (hash ^ letter) * 0x100000001B3;
  return hash;
}

std::optional<Refusal> unmet_label(const Tables& tables, const Route& route, const Timetable& timetable,
                                   const Clock& clock, const Walk& walk) {
  if (walk.passes.size() < route.goals.size())
    return Refusal{route.goals[walk.passes.size()].constraint, "no sequence of the library's clips gets there"};
  for (std::size_t index = 0; index < route.goals.size(); ++index) {
    const Goal& goal = route.goals[index];
    const Node& node = tables.nodes[walk.frames[walk.passes[index].layer]];
    if (goal.label >= 0 && ((tables.repertoire.actions >> goal.label & 1) != 0 ? node.peak_of != goal.label
                                                                               : (node.labels >> goal.label & 1) == 0))
      return Refusal{goal.constraint,
                     "the search found no room to get into \"" + tables.repertoire.labels[goal.label] + "\" there"};
  }
  for (const LabelSpan& span : route.spans) {
    int missed = 0, asked = 0;
    const int first = static_cast<int>(clock.frame_at(span.from)), last = static_cast<int>(clock.frame_at(span.to));
    for (int layer = first; layer <= last; ++layer) {
      const Node& node = tables.nodes[walk.frames[layer]];
      if ((timetable.layer(layer).labels >> span.label & 1) == 0 || node.in_action) continue;
      ++asked;
      if ((node.labels >> span.label & 1) == 0) ++missed;
    }
    if (missed > std::min(kLabelSlack + asked / 20, asked / 2))
      return Refusal{span.constraint,
                     fmt::format("{:.1f} s of it must be other motion, to meet the constraints round it",
                                 static_cast<double>(missed) / kLibraryRate)};
  }
  return std::nullopt;
}

std::vector<Segment> schedule_of(const MotionGraph& graph, std::span<const int> frames) {
  std::vector<Segment> schedule = {{frames[0], 1}};
  for (std::size_t layer = 1; layer < frames.size(); ++layer) {
    if (frames[layer] != frames[layer - 1] + 1 ||
        graph.library().frames[frames[layer]].clip != graph.library().frames[frames[layer - 1]].clip)
      schedule.push_back(
          {frames[layer], 0,
           std::ranges::find(graph.leaving(frames[layer - 1]), frames[layer], &Transition::to)->distance});
    ++schedule.back().count;
  }
  return schedule;
}

Attempt better_of(Attempt first, Attempt second) {
  const auto badness = [](const Attempt& one) {
    return std::tuple(one.fit.refusal.has_value(), one.schedule.empty(), one.fit.warning.has_value(),
                      one.fit.strain.energy);
  };
  return badness(second) < badness(first) ? std::move(second) : std::move(first);
}

class Attempter {
 public:
  Attempter(const Tables& tables, const Route& route, const SolveOptions& options, std::uint64_t seed,
            const Monitor& monitor)
      : tables_(tables), route_(route), options_(options), seed_(seed), monitor_(monitor) {}

  [[nodiscard]] Attempt with(const Clock& planned) const {
    const Timetable timetable(route_, tables_, planned);
    Walk walk = search(tables_, route_, timetable, options_, seed_, monitor_);
    if (auto refusal = unmet_label(tables_, route_, timetable, planned, walk))
      return {.fit = {.refusal = std::move(refusal)}};

    // An action's peak lands on its time, so that the clock is set by what was found.
    Clock clock;
    for (std::size_t goal = 0; goal < route_.goals.size(); ++goal)
      if (const auto& time = route_.goals[goal].time)
        clock.mark(*time, route_.goals[goal].label >= 0 ? walk.passes[goal].layer : planned.frame_at(*time));
    const auto frame_of = [&](double time) { return static_cast<int>(std::lround(time * options_.fps)); };
    std::vector<Passing> passings;
    int last = frame_of(route_.last_time());
    for (std::size_t goal = 0; goal < route_.goals.size(); ++goal) {
      const int earliest = passings.empty() ? 0 : passings.back().frame + (route_.goals[goal].time ? 0 : 1);
      const int frame = frame_of(route_.goals[goal].time.value_or(clock.time_at(walk.passes[goal].layer)));
      passings.push_back({route_.goals[goal].time ? frame : std::max(frame, earliest), walk.passes[goal].along});
      last = std::max(last, passings.back().frame);
    }
    for (std::size_t goal = passings.size() - 1; goal-- > 0;)
      if (!route_.goals[goal].time) passings[goal].frame = std::min(passings[goal].frame, passings[goal + 1].frame);
    if (finish_action(walk.frames))
      last = std::max(last, frame_of(clock.time_at(static_cast<double>(walk.frames.size() - 1))));

    Attempt result{
        .clock = clock.sampled(last + 1, options_.fps), .origin = route_.origin, .cut_short = walk.cut_short};
    while (static_cast<float>(walk.frames.size() - 1) < result.clock.back()) play_on(walk.frames);
    walk.frames.resize(static_cast<std::size_t>(std::ceil(result.clock.back())) + 1);
    result.schedule = schedule_of(tables_.graph, walk.frames);
    const Library& library = tables_.graph.library();
    result.motion = spliced_at(splice(library, result.schedule), result.clock, options_.fps);
    result.fit = fit_to_route(library.figure, result.motion, route_, passings);
    result.passings = std::move(passings);
    for (int frame = 1; frame <= last; ++frame) {
      const float tempo =
          static_cast<float>((result.clock[frame] - result.clock[frame - 1]) * options_.fps / kLibraryRate - 1);
      if (std::abs(tempo) > std::max(std::abs(result.fit.strain.tempo), 2e-3f)) result.fit.strain.tempo = tempo;
    }
    return result;
  }

  /// A clock that takes over half of each leg's stretch, if any leg has enough to be worth it.
  [[nodiscard]] std::optional<Clock> easier_clock(const Attempt& first) const {
    Clock clock;
    bool eased = false;
    double time = 0, frames = 0;
    int frame = 0;
    for (std::size_t index = 0; index < route_.goals.size() && !first.fit.goal_frames.empty(); ++index) {
      const Goal& goal = route_.goals[index];
      if (!goal.at || !goal.time) continue;
      float own = 0, bent = 0;
      for (; frame < first.fit.goal_frames[index]; ++frame) {
        own += (first.motion.path[frame + 1].position - first.motion.path[frame].position).norm();
        bent += (first.fit.deformation.path[frame + 1].position - first.fit.deformation.path[frame].position).norm();
      }
      const bool strained = own > 1 && std::abs(bent / own - 1) > kStretchAlone;
      frames += (*goal.time - time) * kLibraryRate *
                (strained ? std::clamp<double>(std::sqrt(bent / own), 1 - kMostTempo, 1 + kMostTempo) : 1);
      time = *goal.time;
      clock.mark(time, frames);
      eased = eased || strained;
    }
    return eased ? std::optional(clock) : std::nullopt;
  }

 private:
  void play_on(std::vector<int>& frames) const { frames.push_back(tables_.nodes[frames.back()].next); }

  /// A take does not end in mid-air.
  bool finish_action(std::vector<int>& frames) const {
    if (!tables_.nodes[frames.back()].in_action) return false;
    for (int played = 0; tables_.nodes[frames.back()].in_action && played < 10 * kLibraryRate; ++played)
      play_on(frames);
    for (int played = 0; played < kFollowThrough && !tables_.nodes[tables_.nodes[frames.back()].next].in_action;
         ++played)
      play_on(frames);
    return true;
  }

  const Tables& tables_;
  const Route& route_;
  const SolveOptions& options_;
  std::uint64_t seed_;
  const Monitor& monitor_;
};

}  // namespace

Attempt attempt(const Tables& tables, const Agent& agent, const SolveOptions& options, const Monitor& monitor) {
  auto planned = plan_route(agent, tables.repertoire, options.scale);
  if (auto* refusal = std::get_if<Refusal>(&planned)) return {.fit = {.refusal = std::move(*refusal)}};
  const auto route = std::make_shared<const Route>(std::get<Route>(std::move(planned)));
  const auto try_with = [&](const SolveOptions& these) {
    const Attempter attempter(tables, *route, these, seed_for(options.seed, agent.name), monitor);
    Attempt first = attempter.with(Clock());
    const std::optional<Clock> easier = attempter.easier_clock(first);
    if (easier) first = better_of(std::move(first), attempter.with(*easier));
    first.route = route;
    return first;
  };
  Attempt narrow = try_with(options);
  if (options.search != SearchMethod::Beam || (!narrow.fit.refusal && !narrow.fit.warning)) return narrow;
  SolveOptions wider = options;
  wider.beam_width *= 4;
  return better_of(std::move(narrow), try_with(wider));
}

}  // namespace gambol::detail
