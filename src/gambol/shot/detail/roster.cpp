#include "gambol/shot/detail/roster.h"

#include <fmt/core.h>

#include <map>
#include <set>
#include <unordered_set>

#include "gambol/shot/detail/actor.h"
#include "gambol/shot/detail/assets.h"
#include "gambol/shot/detail/cues.h"
#include "gambol/shot/detail/obstacles.h"

namespace gambol::detail {
namespace {

constexpr float kNeighbourhood = 2.5f;  // Metres.
constexpr int kUsualMotions = 300;      // That a crowd shares, over all its timings and characters.
constexpr float kNoWay = 0.5f;          // Metres: a goal nearer than this is not walked to.

/// A number from 0 to 1 for each agent, as far from its neighbours' as a few draws allow. It sets the tempo and the
/// choice of a shared motion, so that neighbours don't twin.
std::vector<float> shades_of(std::span<const CrowdPoint> points, Chance chance) {
  constexpr int kDraws = 6;
  std::vector<float> shades;
  Buckets buckets(2 * kNeighbourhood);
  for (const CrowdPoint& point : points) {
    const float first = chance.of(point.name).of("shade").share();
    const auto drawn = [&](int draw) { return std::fmod(first + static_cast<float>(draw) / kDraws, 1.0f); };
    std::array<float, kDraws> costs{};
    buckets.near(on_ground(point.at), kNeighbourhood, [&](int other) {
      const float squared = (points[other].at - point.at).squaredNorm();
      for (int draw = 0; draw < kDraws && squared < square(kNeighbourhood); ++draw)
        costs[draw] += 1 / (square(squared + 0.1f) * square(0.03f + std::abs(drawn(draw) - shades[other])));
    });
    buckets.add(on_ground(point.at), static_cast<int>(shades.size()));
    shades.push_back(drawn(static_cast<int>(std::ranges::min_element(costs) - costs.begin())));
  }
  return shades;
}

/// Makes the agents of one crowd.
class Recruiter {
 public:
  Recruiter(const Surroundings& surroundings, int index, const Repertoire& repertoire, Taken& taken,
            const Monitor& monitor)
      : surroundings_(surroundings),
        index_(index),
        crowd_(surroundings.shot.crowds[index]),
        repertoire_(repertoire),
        chance_(Chance(surroundings.shot.seed).of(crowd_.seed)),
        scattered_(scatter(crowd_, surroundings, chance_, taken, monitor)),
        shades_(shades_of(scattered_.points, chance_)),
        cues_(crowd_, scattered_.bounds, most_delay()) {
    std::vector<Guide::Knot> knots;
    knots.reserve(crowd_.curve.size());
    for (const Vec3& point : crowd_.curve) knots.push_back({on_ground(point), {}, 4});
    if (!knots.empty()) guide_ = Guide(knots);
  }

  /// Agents named in `apart` get motions of their own.
  void recruit(const std::set<std::string>& apart, const std::function<float(int, int)>& scale, Roster& roster) {
    for (std::size_t index = 0; index < shades_.size(); ++index) {
      const CrowdPoint& point = scattered_.points[index];
      const Chance own = chance_.of(point.name);
      Member& member = roster.members.emplace_back(
          Member{{.name = point.name,
                  .library = crowd_.library,
                  .character = character_of(point, own),
                  .size = point.size.value_or(static_cast<float>(own.of("size").within(crowd_.size))),
                  .tempo = tempo_of(shades_[index]),
                  .seed = crowd_.seed,
                  .gives_way = crowd_.gives_way,
                  .locked = crowd_.locked},
                 index_});
      const Ground* ground = surroundings_.ground;
      const bool walks = !crowd_.curve.empty() || (point.goal && on_ground(*point.goal - point.at).norm() > kNoWay);
      if (const Obstacles* obstacles = surroundings_.obstacles;
          obstacles != nullptr && obstacles->nearest(on_ground(point.at)).distance == 0)
        throw Error("\"" + point.name + "\" starts inside an obstacle", "move its point, or the obstacle");
      if (!walks && !apart.contains(point.name) &&
          (ground == nullptr || unevenness(*ground, point.at, 0.2f) < 0.005f)) {
        share(member, point, shades_[index], roster.shared);
        continue;
      }
      member.may_wait = walks && !crowd_.time && crowd_.labels.empty();
      if (ground == nullptr) member.placement.position.y() = point.at.y();
      const float usual_speed = repertoire_.usual_speed * scale(crowd_.library, *member.agent.character) *
                                *member.agent.size * *member.agent.tempo;
      member.agent.constraints =
          walks ? walking(point, usual_speed)
                : standing(point.at, standing_heading(point), cues_.lateness(point, own), cues_.duration());
    }
  }

 private:
  [[nodiscard]] double most_delay() const {
    double most = 0;
    for (const CrowdPoint& point : scattered_.points) most = std::max(most, point.delay.value_or(0));
    return most;
  }

  [[nodiscard]] float tempo_of(float shade) const {
    return static_cast<float>(std::lerp(crowd_.tempo.least, crowd_.tempo.most, shade));
  }

  [[nodiscard]] int character_of(const CrowdPoint& point, Chance own) const {
    if (point.character >= std::ssize(crowd_.characters))
      throw Error(fmt::format(R"("{}" is given character {})", point.name, *point.character),
                  fmt::format(R"(count from 0 in the crowd's "characters", which has {})", crowd_.characters.size()));
    return crowd_
        .characters[point.character.value_or(static_cast<int>(own.of("character").bits() % crowd_.characters.size()))];
  }

  /// A table's own heading wins over the crowd's, and that over a formation's.
  [[nodiscard]] std::optional<float> heading_at(const CrowdPoint& point) const {
    if (point.heading && !std::holds_alternative<Formation>(crowd_.start)) return point.heading;
    if (crowd_.facing) return heading_of(on_ground(*crowd_.facing));
    if (crowd_.look_at) return heading_of(on_ground(*crowd_.look_at - point.at));
    return point.heading;
  }

  [[nodiscard]] float standing_heading(const CrowdPoint& point) const {
    return heading_at(point).value_or(2 * kPi * chance_.of(point.name).of("heading").share());
  }

  [[nodiscard]] bool stands(const LabelRule& rule) const {
    const auto label = std::ranges::find(repertoire_.labels, rule.label) - repertoire_.labels.begin();
    return label < std::ssize(repertoire_.labels) && (repertoire_.stands >> label & 1) != 0;
  }

  /// Makes the take last until `end`, leaving time to come to rest after `busy`.
  static void stand_until(std::vector<Constraint>& constraints, double busy, double end) {
    if (busy < end - 1e-3)
      constraints.push_back({LabelRule{"idle", busy > 0 ? std::max(busy + 2.5, end - 0.2) : std::max(end - 0.2, 0.0),
                                       std::max(end, busy + (busy > 0 ? 2.7 : 0))}});
  }

  [[nodiscard]] std::vector<Constraint> standing(const Vec3& at, float heading, std::span<const double> lateness,
                                                 double end) const {
    std::vector<Constraint> constraints = {{PositionRule{at, 0}},
                                           {DirectionRule{from_ground(direction_of(heading)), 0}}};
    double busy = 0;
    for (const LabelRule& rule : cues_.rules(lateness, end)) {
      constraints.push_back({rule});
      busy = std::max(busy, rule.time ? *rule.time : *rule.to);
    }
    stand_until(constraints, busy, end);
    return constraints;
  }

  /// The crowd's curve as one agent follows it, keeping its place beside and behind the crowd's middle.
  [[nodiscard]] std::vector<Vec3> lane(const Vec3& start) const {
    constexpr float kStep = 2;
    const float length = guide_.knot_distances().back();
    // A wide crowd wheels slowly: its outer lanes would magnify every small bend of the curve.
    const auto ahead_at = [&](float along) -> Vec2 {
      const float reach = kStep + 0.25f * on_ground(scattered_.bounds.sizes()).norm();
      Vec2 sum = Vec2::Zero();
      for (const float share : {0.33f, 0.67f, 1.0f})
        sum += guide_.position(along + share * reach) - guide_.position(along - share * reach);
      return sum.normalized();
    };
    const Vec2 offset = turned(on_ground(start - scattered_.bounds.center()), -heading_of(ahead_at(0)));
    std::vector<Vec3> points = {start};
    const int pieces = static_cast<int>(std::ceil(length / kStep));
    for (int piece = 0; piece <= pieces; ++piece) {
      const float along = offset.y() + length * static_cast<float>(piece) / static_cast<float>(std::max(pieces, 1));
      const Vec2 ahead = ahead_at(along), place = guide_.position(along) + offset.x() * left_of(ahead);
      const auto knot =
          std::ranges::lower_bound(guide_.knot_distances(), std::min(along, length)) - guide_.knot_distances().begin();
      // On the inside of a tight bend a lane would run backwards.
      const Vec2 step = place - on_ground(points.back());
      if (points.size() == 1 ? step.norm() > kStep / 2 : step.dot(ahead) > kStep / 2)
        points.push_back(from_ground(place, crowd_.curve[knot].y()));
    }
    const Obstacles* obstacles = surroundings_.obstacles;
    while (points.size() > 2 && obstacles != nullptr &&
           obstacles->nearest(on_ground(points.back())).distance < obstacles->clearance())
      points.pop_back();
    return points;
  }

  [[nodiscard]] std::vector<Constraint> walking(const CrowdPoint& point, float usual_speed) const {
    const Chance own = chance_.of(point.name);
    const std::vector<Vec3> way = point.goal ? std::vector{point.at, *point.goal} : lane(point.at);
    double length = 0;
    for (std::size_t index = 1; index < way.size(); ++index) length += on_ground(way[index] - way[index - 1]).norm();
    const double delay = point.delay.value_or(0), wait = delay + own.of("wait").within(crowd_.wait);
    const std::optional<double> pace = crowd_.pace ? std::optional(own.of("pace").within(*crowd_.pace)) : std::nullopt;
    const double arrival =
        crowd_.time ? delay + own.of("time").within(*crowd_.time) : wait + length / pace.value_or(usual_speed);

    std::vector<Constraint> constraints = {{PositionRule{point.at, 0}}}, after;
    if (const auto heading = heading_at(point);
        heading && (wait > 0 || !std::holds_alternative<Formation>(crowd_.start)))
      constraints.push_back({DirectionRule{from_ground(direction_of(*heading)), 0}});
    if (wait > 0.2) constraints.push_back({LabelRule{"idle", 0, wait}});
    if (pace) constraints.push_back({PaceRule{*pace}});
    double busy = arrival;
    for (const LabelRule& rule : cues_.rules(cues_.lateness(point, own), crowd_.duration.value_or(0))) {
      const double from = rule.time ? *rule.time : *rule.from;
      (from >= arrival && (rule.time || stands(rule)) ? after : constraints).push_back({rule});
      busy = std::max(busy, rule.time ? *rule.time : *rule.to);
    }
    stand_until(after, busy, crowd_.duration.value_or(0));
    // With no time to keep, it stops at its end, and is not left frozen in mid-stride while the others walk on.
    Constraint& end =
        constraints.emplace_back(Constraint{.via = {way.begin() + 1, way.end() - (way.size() > 1 ? 1 : 0)}});
    if (crowd_.time || repertoire_.labels[kIdle].empty())
      end.rule = PositionRule{way.back(), crowd_.time ? std::optional(arrival) : std::nullopt};
    else
      end.rule = LabelRule{.label = "idle", .at = way.back()};
    constraints.insert(constraints.end(), after.begin(), after.end());
    return constraints;
  }

  void share(Member& member, const CrowdPoint& point, float shade, std::vector<Agent>& shared) {
    const int kinds = cues_.timings() * static_cast<int>(crowd_.characters.size());
    const int variety = crowd_.variety.value_or(std::max(kUsualMotions / kinds, 8));
    const int variant = std::min(static_cast<int>(shade * static_cast<float>(variety)), variety - 1);
    const Chance own = chance_.of(point.name);
    Cues::Share timed = cues_.share(point, own, chance_.of(crowd_.name).of(variant));
    timed.timing.insert(timed.timing.end(), {variant, *member.agent.character});
    const auto [entry, is_new] = shared_.try_emplace(timed.timing, static_cast<int>(shared.size()));
    if (is_new) {
      // Its seed comes from what it is for, and not from who first needed it.
      Chance seed = chance_.of(crowd_.name);
      for (const int number : std::span(timed.timing).first(timed.timing.size() - 1)) seed = seed.of(number);
      shared.push_back({.name = crowd_.name,
                        .constraints = standing(Vec3::Zero(), 0, timed.lateness, cues_.shared_duration()),
                        .library = crowd_.library,
                        .character = member.agent.character,
                        .size = 1,
                        .tempo = tempo_of((static_cast<float>(variant) + 0.5f) / static_cast<float>(variety)),
                        .seed = seed.bits()});
    }
    member.shared = entry->second;
    member.placement = {point.at, standing_heading(point), *member.agent.size};
    member.start = static_cast<float>(timed.start);
    member.duration = static_cast<float>(cues_.duration());
  }

  const Surroundings& surroundings_;
  int index_;
  const Crowd& crowd_;
  const Repertoire& repertoire_;
  Chance chance_;
  Scattered scattered_;
  std::vector<float> shades_;
  Cues cues_;
  Guide guide_;
  std::map<std::vector<int>, int> shared_;
};

/// A listed agent's own settings, over those of its crowd.
void overrule(Member& member, const Agent& listed) {
  Agent& agent = member.agent;
  member.listed = true;
  if (!listed.constraints.empty()) {
    agent.constraints = listed.constraints;
    member.may_wait = std::ranges::all_of(agent.constraints, [](Constraint& constraint) {
      const auto* label = std::get_if<LabelRule>(&constraint.rule);
      const auto* time = time_slot(constraint);
      return (time == nullptr || time->value_or(0) == 0) && (label == nullptr || !label->to);
    });
  }
  if (listed.library) agent.library = listed.library;
  if (listed.character) agent.character = listed.character;
  if (listed.size) agent.size = listed.size;
  if (listed.tempo) agent.tempo = listed.tempo;
  agent.seed += listed.seed;
  agent.gives_way = agent.gives_way && listed.gives_way;
  agent.locked = listed.locked;
}

}  // namespace

Roster make_roster(const Shot& shot, const Assets& assets, const Monitor& monitor) {
  const Surroundings surroundings{shot, assets.ground(), assets.obstacles()};
  const auto scale = [&](int library, int character) { return assets.cast(library, character, monitor).scale(); };
  std::set<std::string> apart;
  std::map<std::string_view, const Agent*> listed;
  for (const Agent& agent : shot.agents) {
    apart.insert(agent.name);
    if (!listed.emplace(agent.name, &agent).second)
      throw Error("two agents are called \"" + agent.name + "\"", "give each its own name");
  }
  std::set<std::string> related;
  for (const Relation& relation : shot.relations) related.insert({relation.a, relation.b});
  apart.insert(related.begin(), related.end());

  Roster roster;
  Taken taken;
  for (int crowd = 0; crowd < std::ssize(shot.crowds); ++crowd) {
    try {
      Recruiter(surroundings, crowd, assets.tables(shot.crowds[crowd].library, monitor).repertoire, taken, monitor)
          .recruit(apart, scale, roster);
    } catch (const Error& error) {
      if (!error.where().file.empty()) throw;
      throw error.within({.place = "crowd \"" + shot.crowds[crowd].name + "\""});
    }
  }
  std::unordered_set<std::string_view> names;
  for (Member& member : roster.members) {
    if (!names.insert(member.agent.name).second)
      throw Error({.place = "crowd \"" + shot.crowds[member.crowd].name + "\""},
                  "two agents are called \"" + member.agent.name + "\"", "give each its own name");
    if (const auto found = listed.find(member.agent.name); found != listed.end()) {
      overrule(member, *found->second);
      listed.erase(found);
    }
  }
  std::vector<Member> own;
  for (const Agent& agent : shot.agents) {
    if (!listed.contains(agent.name)) continue;
    if (agent.constraints.empty() && agent.locked.empty() && !related.contains(agent.name) && !shot.crowds.empty())
      throw Error(position_of(agent, -1), "it has no constraints, and no crowd has an agent of that name",
                  "give it constraints, or count a crowd's agents from NAME.0");
    overrule(own.emplace_back(Member{{.name = agent.name, .library = 0, .character = 0, .size = 1}}), agent);
  }
  roster.members.insert(roster.members.begin(), own.begin(), own.end());
  return roster;
}

}  // namespace gambol::detail
