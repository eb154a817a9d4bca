#include "gambol/shot/detail/troupe.h"

#include <fmt/core.h>

#include "gambol/shot/detail/cast_sketch.h"
#include "gambol/shot/detail/finish.h"
#include "gambol/shot/detail/meet.h"
#include "gambol/shot/detail/rebend.h"

namespace gambol::detail {
namespace {

constexpr double kHoldEvery = 0.5;  // Seconds, as the solver holds a relation over a span.

std::string moment_words(const Moment& when) {
  return fmt::format("{} {} {}", when.time.value_or(-1), when.until.value_or(-1), when.event);
}
std::string rule_words(const OffsetRelation& rule) {
  return fmt::format("offset {} {} {} {}", moment_words(rule.when), rule.offset.x(), rule.offset.z(),
                     static_cast<int>(rule.axes));
}
std::string rule_words(const FacingRelation& rule) {
  return fmt::format("facing {} {}", moment_words(rule.when), rule.mutual);
}
std::string rule_words(const SyncRelation& rule) {
  return fmt::format("sync {} {} {}", rule.a_event, rule.b_event, rule.delay);
}
std::string rule_words(const DurationRelation& rule) {
  return fmt::format("duration {} {} {} {} {}", rule.from, rule.to, rule.seconds.value_or(-1), rule.b_from, rule.b_to);
}

bool ask_alike(const Constraint& one, const Constraint& other) {
  if (one.rule.index() != other.rule.index() || one.name != other.name) return false;
  const auto* label = std::get_if<LabelRule>(&one.rule);
  if (label != nullptr && label->label != std::get<LabelRule>(other.rule).label) return false;
  const auto* direction = std::get_if<DirectionRule>(&one.rule);
  if (direction != nullptr && direction->facing != std::get<DirectionRule>(other.rule).facing) return false;
  const Vec3 *here = place_in(one), *there = place_in(other);
  return here != nullptr && there != nullptr ? *here == *there : here == there;
}

/// Where each written constraint is among those that were searched for, or -1.
std::vector<int> slots_of(const Agent& written, const Agent& searched) {
  std::vector<int> slots;
  const std::vector<Constraint>& all = searched.constraints;
  auto next = all.begin();
  for (const Constraint& constraint : written.constraints) {
    const auto found = std::find_if(next, all.end(), [&](const Constraint& own) { return ask_alike(constraint, own); });
    slots.push_back(found == all.end() ? -1 : static_cast<int>(found - all.begin()));
    if (found != all.end()) next = found + 1;
  }
  return slots;
}

std::vector<LiveRelation> relations_of(const Troupe& troupe) {
  std::vector<LiveRelation> relations;
  if (troupe.links.empty()) return relations;
  std::vector<Actor> scripts;  // Naming an event may add it, so that is done on copies.
  std::vector<std::vector<double>> times;
  for (const Actor& actor : troupe.actors) {
    scripts.push_back({actor.tables, actor.agent, actor.options});
    times.push_back(actor.constraint_times());
  }
  for (const Link& link : troupe.links) {
    std::vector<double> moments;
    for (const auto& [actor, constraint] : events_of(link, scripts))
      moments.push_back(constraint < std::ssize(times[actor]) ? times[actor][constraint] : 0);
    LiveRelation& told = relations.emplace_back(LiveRelation{link.number});
    const auto find_ends = [&]<class Rule>(const Rule& rule) {
      if constexpr (std::is_same_v<Rule, SyncRelation>) {
        told.ends = {{{moments[0], moments[0]}, {moments[1], moments[1]}}};
      } else if constexpr (std::is_same_v<Rule, DurationRelation>) {
        told.ends = {{{moments[0], moments[1]}, {moments[moments.size() - 2], moments.back()}}};
      } else {
        const double from = moments.empty() ? rule.when.time.value_or(0) : moments[0];
        told.ends.fill({from, rule.when.until.value_or(from)});
      }
    };
    std::visit(find_ends, link.relation.rule);
    for (const int end : {0, 1}) {
      const Actor& actor = troupe.actors[end == 0 || link.b < 0 ? link.a : link.b];
      told.ends[end].heading = actor.hips(actor.frame_at(told.ends[end].from)).heading;
    }
  }
  return relations;
}

/// One actor's constraints as they were searched for, with the edits since then.
class Amendment {
 public:
  Amendment(const Actor& found, const Agent& written)
      : agent(found.agent), found_(found), slots_(slots_of(written, agent)), times_(found.constraint_times()) {}

  /// False if the edit is more than a move.
  bool follow(const Agent& before, const Agent& now) {
    if (found_.tables == nullptr) return true;
    if (before.constraints.size() != now.constraints.size() || std::ranges::count(slots_, -1) > 0) return false;
    for (std::size_t index = 0; index < slots_.size(); ++index) {
      Constraint old = before.constraints[index], edited = now.constraints[index];
      Constraint& searched = agent.constraints[slots_[index]];
      if (old.rule.index() != edited.rule.index()) return false;
      // A time that relations have agreed on stays.
      if (auto* time = time_slot(edited); time != nullptr && *time == *time_slot(old)) *time = *time_slot(searched);
      searched = std::move(edited);
    }
    return true;
  }

  /// Where it has to be on a frame, whatever its relations want.
  [[nodiscard]] std::optional<Vec2> own_place(int frame) const {
    if (found_.tables == nullptr) return found_.place(frame);
    const int slot = place_on(frame);
    if (slot < 0 || is_sent(frame)) return std::nullopt;
    return on_ground(*place_in(agent.constraints[slot]));
  }
  /// Whether a relation gave it a place on this frame.
  [[nodiscard]] bool is_sent(int frame) const {
    const int slot = place_on(frame);
    return slot >= 0 && std::ranges::count(slots_, slot) == 0;
  }
  [[nodiscard]] Vec2 place(int frame) const { return own_place(frame).value_or(found_.place(frame)); }

  void hold(int frame, const Vec2& place) {
    if (own_place(frame)) return;
    held.push_back({frame, place});
    if (!is_sent(frame)) return;
    if (auto* sent = std::get_if<PositionRule>(&agent.constraints[place_on(frame)].rule))
      sent->at = from_ground(place, sent->at.y());
  }

  Agent agent;
  std::vector<PlaceAnchor> held;

 private:
  [[nodiscard]] int place_on(int frame) const {
    for (int slot = 0; slot < std::ssize(times_); ++slot)
      if (place_in(agent.constraints[slot]) != nullptr && found_.frame_at(times_[slot]) == frame) return slot;
    return -1;
  }

  const Actor& found_;
  std::vector<int> slots_;
  std::vector<double> times_;
};

/// Holds the two agents of an offset as far apart as it now asks. False if it has changed in any other way.
bool follow_link(const Troupe& found, const Link& link, const Link& now, const LiveRelation& when,
                 std::span<Amendment> amendments) {
  const auto words = [](const Link& own) {
    return std::visit([](const auto& rule) { return rule_words(rule); }, own.relation.rule);
  };
  const auto* offset = std::get_if<OffsetRelation>(&link.relation.rule);
  const auto* asked = std::get_if<OffsetRelation>(&now.relation.rule);
  if (offset == nullptr || asked == nullptr) return words(link) == words(now);
  if (moment_words(offset->when) != moment_words(asked->when) || offset->axes != asked->axes) return false;
  const Actor &a = found.actors[link.a], &b = found.actors[link.b];
  Amendment &of_a = amendments[link.a], &of_b = amendments[link.b];
  const double from = when.ends[0].from, length = when.ends[0].to - from;
  const int steps = 3 * static_cast<int>(std::ceil(length / (3 * kHoldEvery)));
  for (int step = 0; step <= steps; ++step) {
    const int frame = a.frame_at(from + length * step / std::max(steps, 1));
    using Axes = OffsetRelation::Axes;
    const float heading = offset->axes == Axes::World ? 0 : (offset->axes == Axes::OfA ? a : b).hips(frame).heading;
    const Vec2 apart = b.place(frame) - a.place(frame) + turned(on_ground(asked->offset - offset->offset), heading);
    const bool a_follows =
        !of_a.own_place(frame) && (of_b.own_place(frame) || (of_a.is_sent(frame) && !of_b.is_sent(frame)));
    const Vec2 place = a_follows ? Vec2(of_b.place(frame) - apart) : of_a.place(frame);
    of_a.hold(frame, place);
    of_b.hold(frame, place + apart);
  }
  return true;
}

LiveAgent with_feet_down(const Assets& assets, const Actor& actor) {
  const Agent& agent = actor.agent;
  const AgentTake take = finish(*actor.tables, agent, actor.attempt, actor.options);
  auto [motion, poses] = CastSketch(assets.cast(*agent.library, *agent.character, {}), take, actor.options.fps,
                                    actor.options.ground, *agent.size);
  const Placement placement{from_ground(take.origin, actor.level), 0, *agent.size};
  return {{.name = agent.name, .motion = std::move(motion), .placement = placement}, std::move(poses)};
}

}  // namespace

std::optional<Troupe> Troupe::asked_by(const Shot& shot) const {
  Troupe asked{assets, written, links, {}, settled};
  for (Link& link : asked.links) {
    if (link.number >= std::ssize(shot.relations)) return std::nullopt;
    const Relation& relation = shot.relations[link.number];
    if (relation.a != link.relation.a || relation.b != link.relation.b) return std::nullopt;
    link.relation = relation;
  }
  for (std::size_t index = 0; index < actors.size(); ++index) {
    const Actor& actor = actors[index];
    Agent& agent = asked.written[index];
    const auto listed = std::ranges::find(shot.agents, agent.name, &Agent::name);
    if (actor.tables != nullptr && listed != shot.agents.end() && !listed->constraints.empty())
      agent.constraints = listed->constraints;
    asked.actors.push_back({actor.tables,
                            actor.tables != nullptr ? agent : actor.agent,
                            actor.options,
                            actor.obstacles,
                            {},
                            actor.given,
                            actor.level});
  }
  return asked;
}

std::string Troupe::wishes() const {
  std::string words;
  for (const Agent& agent : written)
    for (const Constraint& constraint : agent.constraints) {
      words += agent.name + describe(constraint);
      if (const auto* curve = std::get_if<CurveRule>(&constraint.rule))
        for (const Vec3& point : curve->points) words += fmt::format(" {} {} {}", point.x(), point.y(), point.z());
    }
  for (const Link& link : links)
    words += std::visit([](const auto& rule) { return rule_words(rule); }, link.relation.rule);
  return words;
}

void Troupe::search(const Monitor& monitor) {
  if (!links.empty()) {
    solve_related(actors, links, monitor);
    return;
  }
  Actor& actor = actors[0];
  if (actor.tables == nullptr) return;
  actor.attempt = actor.search(actor.agent, monitor);
  if (actor.attempt.schedule.empty()) throw error_for(actor.agent, *actor.attempt.fit.refusal);
}

std::optional<Troupe> Troupe::bent_to(Troupe asked) const {
  std::vector<Amendment> amendments;
  amendments.reserve(actors.size());
  for (std::size_t index = 0; index < actors.size(); ++index)
    if (!amendments.emplace_back(actors[index], written[index]).follow(written[index], asked.written[index]))
      return std::nullopt;
  const std::vector<LiveRelation> relations = relations_of(*this);
  for (std::size_t index = 0; index < links.size(); ++index)
    if (!follow_link(*this, links[index], asked.links[index], relations[index], amendments)) return std::nullopt;
  for (std::size_t index = 0; index < actors.size(); ++index) {
    Amendment& amendment = amendments[index];
    asked.actors[index].agent = amendment.agent;
    if (actors[index].tables == nullptr) continue;
    try {
      std::optional<Attempt> attempt = rebend(actors[index], amendment.agent, std::move(amendment.held));
      if (!attempt) return std::nullopt;
      asked.actors[index].attempt = *std::move(attempt);
    } catch (const Error&) {
      // Related agents may yet agree on other times and places.
      if (links.empty()) throw;
      return std::nullopt;
    }
  }
  return asked;
}

float Troupe::strain() const {
  float worst = 0;
  for (const Actor& actor : actors)
    for (const float level : strain_along(actor).levels) worst = std::max(worst, level);
  return worst;
}

void Troupe::tell(LiveAnswer& answer, bool as_settled) const {
  for (std::size_t index = 0; index < actors.size(); ++index) {
    const Actor& actor = actors[index];
    LiveAgent told = as_settled || actor.tables == nullptr ? LiveAgent{settled[index]} : with_feet_down(*assets, actor);
    const std::vector<double> times = actor.constraint_times();
    for (double time = 0; const int slot : slots_of(written[index], actor.agent))
      told.constraint_times.push_back(time = slot < 0 ? time : times[slot]);
    StrainProfile profile = strain_along(actor);
    told.strain = std::move(profile.levels);
    told.strained = std::move(profile.spans);
    answer.agents.push_back(std::move(told));
  }
  std::ranges::move(relations_of(*this), std::back_inserter(answer.relations));
}

}  // namespace gambol::detail
