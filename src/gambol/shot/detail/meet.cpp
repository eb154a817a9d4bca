#include "gambol/shot/detail/meet.h"

#include <fmt/core.h>

#include "gambol/shot/detail/agree_places.h"
#include "gambol/shot/detail/script.h"
#include "gambol/tasks/detail/parallel.h"

namespace gambol::detail {
namespace {

constexpr double kSpanStep = 0.5;  // Seconds between the frames on which a relation over a span is exact.
constexpr int kStepsAPin = 3;

/// A relation that an actor's motion can't meet.
struct Unmet : Error {
  Unmet(const Link& link, const std::string& cause, const std::string& remedy)
      : Error(link.position(), cause, remedy), number(link.number) {}
  int number;
};

const Moment* moment_in(const Relation& relation) {
  if (const auto* offset = std::get_if<OffsetRelation>(&relation.rule)) return &offset->when;
  const auto* facing = std::get_if<FacingRelation>(&relation.rule);
  return facing != nullptr ? &facing->when : nullptr;
}

class Rendezvous {
 public:
  Rendezvous(std::span<Actor> actors, std::span<const Link> links, const Monitor& monitor)
      : actors_(actors), links_(links), monitor_(monitor) {}

  std::vector<Meeting> solve() && {
    for (Actor& actor : actors_) {
      open_with_a_place(actor.agent);
      written_.push_back(actor.agent);
    }
    for (const Link& link : links_) events_.push_back(events_of(link, actors_));
    set_times();
    list_ties();
    if (!meetings_.ties.empty()) set_places();
    each_free([&](int index) { require_met(index); });
    if (!meetings_.ties.empty()) deform_in_one_system();
    std::vector<Meeting> met;
    for (const Tie& tie : meetings_.ties) {
      const Spot &a = meetings_.spots[tie.a], &b = meetings_.spots[tie.b];
      if (tie.kind != Tie::Kind::Facing) met.push_back({a.actor, b.actor, a.frame});
    }

    return met;
  }

 private:
  void each_free(const std::function<void(int)>& work) {
    for_each_in_parallel(actors_.size(), [&](std::size_t index) {
      if (actors_[index].tables != nullptr) work(static_cast<int>(index));
    });
  }

  /// An agent that only waits to be met has nothing to do alone, and stands.
  void search_alone(Actor& actor) const {
    Agent trial = actor.agent;
    std::erase_if(trial.constraints, is_unscheduled);
    actor.attempt = actor.search(trial, monitor_);
    if (const auto& refusal = actor.attempt.fit.refusal; !refusal || refusal->constraint >= 0) return;
    trial.constraints.push_back({LabelRule{"idle", 0, 1}});
    actor.attempt = actor.search(trial, monitor_);
  }

  void set_times() {
    std::vector<std::vector<double>> natural(actors_.size());
    each_free([&](int index) {
      Actor& actor = actors_[index];
      search_alone(actor);
      if (actor.attempt.schedule.empty()) {
        std::erase_if(actor.agent.constraints, is_unscheduled);
        actor.require_success(monitor_);
      }
    });
    for (std::size_t index = 0; index < actors_.size(); ++index) natural[index] = actors_[index].constraint_times();
    agree_times(actors_, links_, events_, natural);

    for (std::size_t index = 0; index < actors_.size(); ++index) {
      Script& script = scripts_.emplace_back(Script{actors_[index].agent, natural[index]});
      for (int constraint = 0; constraint < std::ssize(script.times); ++constraint)
        script.own.push_back(constraint < std::ssize(written_[index].constraints) ? constraint : -1);
      script.links.assign(script.own.size(), -1);
    }
    for (int link = 0; link < std::ssize(links_); ++link)
      for (const auto& [actor, constraint] : events_[link])
        if (scripts_[actor].own[constraint] < 0 ||
            !time_of(Actor{.tables = actors_[actor].tables, .agent = written_[actor]}, constraint))
          scripts_[actor].links[constraint] = link;
    for (std::size_t link = 0; link < links_.size(); ++link)
      event_times_.push_back(
          events_[link].empty() ? 0 : *time_of(actors_[events_[link][0].actor], events_[link][0].constraint));
    each_free([&](int index) {
      Script& script = scripts_[index];
      if (std::ranges::max(script.links.empty() ? std::vector{-1} : script.links) < 0) return;
      sort_added(index);
      search(index, script);
      if (actors_[index].attempt.schedule.empty()) require_met(index);
      script.times = actors_[index].constraint_times();
    });
  }

  /// Actions that relations added stand last. Each moves to where its time belongs.
  void sort_added(int index) {
    Script& script = scripts_[index];
    const Script whole = script;
    const std::size_t written = written_[index].constraints.size();
    script.agent.constraints.resize(written);
    script.times.resize(written);
    script.own.resize(written);
    script.links.resize(written);
    for (std::size_t added = written; added < whole.own.size(); ++added)
      script.add(whole.agent.constraints[added], *time_of(actors_[index], static_cast<int>(added)), whole.links[added],
                 Vec2::Zero());
  }

  void search(int index, const Script& script) {
    Actor& actor = actors_[index];
    actor.agent = script.agent;
    actor.attempt = actor.search(actor.agent, monitor_);
    if (actor.attempt.fit.refusal && actor.attempt.fit.refusal->constraint < 0) search_alone(actor);
  }

  void list_ties() {
    for (int number = 0; number < std::ssize(links_); ++number) {
      const Link& link = links_[number];
      const Moment* when = moment_in(link.relation);
      if (when == nullptr) continue;
      const double from = when->time.value_or(event_times_[number]), length = when->until.value_or(from) - from;
      const int steps = static_cast<int>(std::ceil(length / (kStepsAPin * kSpanStep))) * kStepsAPin;
      for (int step = 0; step <= steps; ++step)
        add_ties(number, actors_[link.a].frame_at(from + length * step / std::max(steps, 1)), step % kStepsAPin == 0);
    }
  }

  void add_ties(int number, int frame, bool pinned) {
    const Link& link = links_[number];
    const int a = meetings_.spot(link.a, frame, number), b = meetings_.spot(link.b, frame, number);
    if (pinned) meetings_.spots[a].pinned = meetings_.spots[b].pinned = true;
    const auto add = [&](const Tie& tie) {
      meetings_.ties.push_back(tie);
      meetings_.tie_links.push_back(number);
      if (tie.kind != Tie::Kind::Offset) meetings_.spots[tie.a].turned = true;
    };
    if (const auto* offset = std::get_if<OffsetRelation>(&link.relation.rule)) {
      using Axes = OffsetRelation::Axes;
      const Vec2 apart = on_ground(offset->offset);
      add(offset->axes == Axes::OfB
              ? Tie{Tie::Kind::OwnOffset, b, a, -apart}
              : Tie{offset->axes == Axes::OfA ? Tie::Kind::OwnOffset : Tie::Kind::Offset, a, b, apart});
      return;
    }
    add({Tie::Kind::Facing, a, b});
    if (std::get<FacingRelation>(link.relation.rule).mutual) add({Tie::Kind::Facing, b, a});
  }

  void require_agreed() const {
    const auto [tie, miss] = meetings_.worst_miss();
    if (miss < 0.008) return;
    throw Error(links_[meetings_.tie_links[tie]].position(),
                meetings_.ties[tie].kind == Tie::Kind::Facing
                    ? fmt::format("other constraints and relations at that time leave it {:.0f} degrees out",
                                  degrees(static_cast<float>(miss)))
                    : fmt::format("other constraints and relations at that time leave it {:.2f} m out", miss),
                "free the place or direction of one agent then, or make them agree");
  }

  [[nodiscard]] bool is_sent(const Spot& spot) const { return !spot.own_place && !spot.stays; }

  [[nodiscard]] Script with_spots(int index) const {
    Script script = scripts_[index];
    const Actor& actor = actors_[index];
    for (const Spot& spot : meetings_.spots) {
      if (spot.actor != index || !spot.pinned) continue;
      const double time = spot.frame / actor.options.fps;
      if (is_sent(spot))
        script.add({PositionRule{from_ground(spot.root.position, script.height(time)), time}}, time, spot.link,
                   actor.place(spot.frame));
      if ((spot.turned && !spot.own_heading) || (!is_sent(spot) && spot.frame >= actor.frames()))
        script.add({DirectionRule{from_ground(direction_of(spot.root.heading)), time}}, time, spot.link, Vec2::Zero());
    }
    return script;
  }

  /// Those who stay are searched first, so that the others come to where they really are.
  void set_places() {
    const auto is_sent_somewhere = [&](int index) {
      return std::ranges::any_of(meetings_.spots,
                                 [&](const Spot& spot) { return spot.actor == index && is_sent(spot); });
    };
    const auto search_with_spots = [&](int index) {
      Script script = with_spots(index);
      if (script.own.size() == scripts_[index].own.size()) return;
      scripts_[index] = std::move(script);
      search(index, scripts_[index]);
      require_met(index);
    };
    agree_places(actors_, meetings_);
    require_agreed();
    std::vector<char> stays(actors_.size());
    each_free([&](int index) {
      stays[index] = is_sent_somewhere(index) ? 0 : 1;
      if (stays[index] != 0) search_with_spots(index);
    });
    std::vector<Root> roots;
    roots.reserve(meetings_.spots.size());
    for (const Spot& spot : meetings_.spots)
      roots.push_back(stays[spot.actor] != 0 ? actors_[spot.actor].hips(spot.frame) : spot.root);
    settle_near(roots, meetings_);
    each_free([&](int index) {
      if (stays[index] == 0) search_with_spots(index);
    });
  }

  /// A refusal is laid at the relation that asked for it, or at the nearest one; else at the agent's own constraint.
  void require_met(int index) {
    Actor& actor = actors_[index];
    const Script& script = scripts_[index];
    if (!actor.attempt.fit.refusal) return;
    Refusal refusal = *actor.attempt.fit.refusal;
    int link = -1;
    for (int constraint = 0; constraint < std::ssize(script.links) && (link < 0 || constraint <= refusal.constraint);
         ++constraint)
      if (script.links[constraint] >= 0) link = script.links[constraint];
    Actor alone{actor.tables, written_[index], actor.options, actor.obstacles};
    search_alone(alone);
    if (alone.attempt.fit.refusal || link < 0) {
      std::erase_if(alone.agent.constraints, is_unscheduled);
      alone.require_success(monitor_);
      actor.require_success(monitor_);
    }
    const bool known = refusal.constraint >= 0 && refusal.constraint < std::ssize(script.own);
    throw Unmet(
        links_[link],
        fmt::format(R"(for "{}"{}, {})", actor.agent.name,
                    known ? " (" + describe(script.agent.constraints[refusal.constraint]) + ")" : "", refusal.cause),
        refusal.remedy.empty() ? "give the agents more time or room, or bring them nearer to each other"
                               : refusal.remedy);
  }

  /// An actor's last deformation in the shot's metres, with its spots set free.
  [[nodiscard]] PathEdit edit_of(int index) const {
    const Actor& actor = actors_[index];
    PathEdit edit{actor.given};
    if (actor.tables != nullptr) {
      edit = {actor.attempt.motion.path, actor.attempt.fit.anchors.places, actor.attempt.fit.anchors.headings,
              actor.attempt.motion.stiffness};
      for (Root& root : edit.path) root.position *= actor.options.scale;
      for (PlaceAnchor& anchor : edit.places) anchor.position = actor.in_shot(anchor.position);
    }
    for (const Spot& spot : meetings_.spots) {
      if (spot.actor != index) continue;
      const int frame = std::min(spot.frame, actor.frames() - 1);
      std::erase_if(edit.places, [&](const PlaceAnchor& anchor) { return anchor.frame == frame; });
      edit.places.insert(
          std::ranges::lower_bound(edit.places, frame, {}, &PlaceAnchor::frame),
          {frame, actor.place(frame), spot.own_place || spot.stays ? std::nullopt : std::optional(0.0f)});
      if (spot.turned && !spot.own_heading)
        std::erase_if(edit.headings, [&](const HeadingAnchor& anchor) { return anchor.frame == frame; });
      if (actor.tables == nullptr) edit.headings.push_back({frame, actor.given[frame].heading});
    }
    return edit;
  }

  /// The actor's fit with its spots held exactly where they are now.
  [[nodiscard]] Fit refit(int index) const {
    const Actor& actor = actors_[index];
    Route route = *actor.attempt.route;
    Holds holds;
    for (const Spot& spot : meetings_.spots) {
      if (spot.actor != index) continue;
      const Vec2 place = actor.in_library(spot.root.position);
      for (std::size_t goal = 0; goal < route.goals.size(); ++goal) {
        if (actor.attempt.fit.goal_frames[goal] != spot.frame) continue;
        if (route.goals[goal].at && is_sent(spot)) route.goals[goal].at = place;
        if (spot.turned) route.goals[goal].facing.reset();
      }
      // The search with its spots may have made it end before one at which it stays.
      const int frame = std::min(spot.frame, actor.frames() - 1);
      holds.places.push_back({frame, place});
      if (spot.turned) holds.headings.push_back({frame, spot.root.heading - actor.sway(frame)});
    }
    std::ranges::sort(holds.places, {}, &PlaceAnchor::frame);
    return fit_to_route(actor.tables->graph.library().figure, actor.attempt.motion, route, actor.attempt.passings,
                        holds);
  }

  void deform_in_one_system() {
    std::vector<PathEdit> edits(actors_.size());
    for (int index = 0; index < std::ssize(actors_); ++index) edits[index] = edit_of(index);
    std::vector<PathSpot> spots;
    std::vector<Root> pinned;
    for (Spot& spot : meetings_.spots) {
      const Actor& actor = actors_[spot.actor];
      spots.push_back(
          {spot.actor, std::min(spot.frame, actor.frames() - 1), actor.tables != nullptr ? actor.sway(spot.frame) : 0});
      pinned.push_back(actor.hips(spot.frame));
      if (spot.own_place) spot.root.position = pinned.back().position;
    }
    // The pinned places are kept for the rare case in which the freed ones strain someone more.
    std::vector<Fit> best;
    std::pair<int, float> least;
    for (const std::vector<Root>& roots : {deform_together(edits, spots, meetings_.ties), pinned}) {
      settle_near(roots, meetings_);
      require_agreed();
      std::vector<Fit> fits(actors_.size());
      each_free([&](int index) { fits[index] = refit(index); });
      std::pair<int, float> badness = {0, 0};
      for (const Fit& fit : fits)
        badness = {badness.first + (fit.refusal ? 100 : fit.warning ? 1 : 0), badness.second + fit.strain.energy};
      if (!best.empty() && least <= badness) continue;
      least = badness;
      best = std::move(fits);
    }
    each_free([&](int index) {
      Fit& fit = actors_[index].attempt.fit;
      best[index].strain.tempo = fit.strain.tempo;
      fit = std::move(best[index]);
      require_met(index);
    });
  }

  std::span<Actor> actors_;
  std::span<const Link> links_;
  const Monitor& monitor_;
  std::vector<Agent> written_;
  std::vector<std::vector<Event>> events_;  ///< By link.
  std::vector<double> event_times_;         ///< By link: when its first event happens.
  std::vector<Script> scripts_;
  Meetings meetings_;
};

/// Moves the relation, and those that hold at the same time, until the agents can meet it.
std::optional<double> nearest_time(std::span<const Actor> actors, std::span<const Link> links, int number,
                                   const Monitor& monitor) {
  const Moment* when = moment_in(std::ranges::find(links, number, &Link::number)->relation);
  if (when == nullptr || !when->time || when->until) return std::nullopt;
  for (const double shift : {0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0, 8.0, 16.0}) {
    const double time = *when->time + shift;
    std::vector<Link> moved(links.begin(), links.end());
    for (Link& link : moved)
      std::visit(
          [&](auto& rule) {
            if constexpr (requires { rule.when; })
              if (rule.when.time == when->time && !rule.when.until) rule.when.time = time;
          },
          link.relation.rule);
    std::vector<Actor> trial(actors.begin(), actors.end());
    try {
      if (time < 0) continue;
      (void)Rendezvous(trial, moved, monitor).solve();
      return time;
    } catch (const Error&) {
      continue;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Meeting> solve_related(std::span<Actor> actors, std::span<const Link> links, const Monitor& monitor) {
  const std::vector<Actor> untouched(actors.begin(), actors.end());
  try {
    return Rendezvous(actors, links, monitor).solve();
  } catch (const Unmet& unmet) {
    const std::optional<double> time = nearest_time(untouched, links, unmet.number, monitor);
    throw Error(unmet.where(), unmet.cause(), time ? fmt::format("it works at {:g} s", *time) : unmet.remedy());
  }
}

}  // namespace gambol::detail
