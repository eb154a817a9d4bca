#include "gambol/shot/detail/route.h"

#include <fmt/core.h>

#include <utility>

#include "gambol/core/text.h"
#include "gambol/shot/detail/profile.h"
#include "gambol/shot/detail/waypoints.h"

namespace gambol::detail {
namespace {

constexpr double kSameTime = 1e-3;
constexpr float kLooseSpacing = 1.0f;      // Metres between the goals that stand for a curve.
constexpr double kRunUp = 2.5;             // Seconds before an action that opens a shot.
constexpr double kLongestTake = 2 * 3600;  // Seconds.
constexpr double kShortestPiece = 0.1;     // Seconds of an interrupted span that are worth keeping.
constexpr float kBeyondTopSpeed = 1.5f;    // More than longer and quicker strides together could ever give.

/// A goal while the route is being put together.
struct Stop : Goal {
  std::vector<Vec2> curve;  ///< Points on the way to it.
  double pace = 0;
  int pace_constraint = -1;
  double earliest = 0;
  std::optional<double> latest;
};

/// Floats are too coarse to hold a foot still some kilometres out, so a distant agent is solved about its first place.
Vec2 origin_for(const Agent& agent) {
  for (const Constraint& constraint : agent.constraints)
    if (const Vec3* place = place_in(constraint))
      return on_ground(*place).norm() > 200 ? on_ground(*place) : Vec2::Zero();
  return Vec2::Zero();
}

/// A shot file's reader has narrower limits, but a constraint may also be made in code.
bool has_sound_numbers(const Constraint& constraint) {
  const auto is_time = [](const std::optional<double>& time) { return !time || (*time >= 0 && *time < 1e6); };
  const auto is_point = [](const Vec3& point) { return (point.array().abs() < 1e6f).all(); };
  const auto is_sound = [&]<class Rule>(const Rule& rule) -> bool {
    if constexpr (std::is_same_v<Rule, PositionRule>)
      return is_point(rule.at) && is_time(rule.time);
    else if constexpr (std::is_same_v<Rule, DirectionRule>)
      return is_point(rule.facing) && is_time(rule.time);
    else if constexpr (std::is_same_v<Rule, LabelRule>)
      return (!rule.at || is_point(*rule.at)) && is_time(rule.from) && is_time(rule.to) && is_time(rule.time);
    else if constexpr (std::is_same_v<Rule, CurveRule>)
      return std::ranges::all_of(rule.points, is_point) && is_time(rule.time);
    else
      return true;
  };
  return std::ranges::all_of(constraint.via, is_point) && std::visit(is_sound, constraint.rule);
}

/// Each step returns the first refusal that it meets.
class Planner {
 public:
  Planner(const Agent& agent, const Repertoire& repertoire, float scale)
      : agent_(agent), repertoire_(repertoire), scale_(scale) {}

  std::variant<Route, Refusal> plan(const GroundSurvey& survey) && {
    if (repertoire_.searches) route_.origin = origin_for(agent_);
    for (; index_ < std::ssize(agent_.constraints); ++index_) {
      const Constraint& constraint = agent_.constraints[index_];
      if (!has_sound_numbers(constraint))
        return *refuse("a time or place of it is out of range", "give seconds from 0 on, and metres from the origin");
      if (auto refusal = std::visit([&](const auto& rule) { return add(rule); }, constraint.rule)) return *refusal;
    }
    if (auto refusal = give_start()) return *refusal;
    lay_guide();
    if (survey) {
      std::vector<Goal> goals(stops_.begin(), stops_.end());
      if (auto refusal = survey(route_, goals)) return *refusal;
      for (std::size_t stop = 0; stop < stops_.size(); ++stop) static_cast<Goal&>(stops_[stop]) = goals[stop];
    }
    if (repertoire_.searches) {
      if (auto refusal = decide_times()) return *refusal;
      if (auto refusal = check_speeds()) return *refusal;
    }
    list_goals();
    if (survey) add_ground_goals(route_, repertoire_.usual_speed);
    if (repertoire_.searches) divide_long_legs(route_, repertoire_.usual_speed);
    return std::move(route_);
  }

 private:
  using Result = std::optional<Refusal>;

  [[nodiscard]] Result refuse(std::string cause, std::string remedy) const {
    return Refusal{index_, std::move(cause), std::move(remedy)};
  }
  [[nodiscard]] Vec2 place(const Vec3& point) const { return (on_ground(point) - route_.origin) / scale_; }

  Result add_place(Stop stop) {
    if (stop.time && *stop.time < last_place_time_ - kSameTime)
      return refuse(fmt::format("it comes after a place at {:g} s", last_place_time_),
                    "list constraints in the order they happen");
    stop.constraint = index_;
    stop.pace = pace_;
    stop.pace_constraint = pace_constraint_;
    stop.earliest = std::max(now_, risen_);
    if (stop.curve.empty() && !stops_.empty())
      for (const Vec3& point : agent_.constraints[index_].via) stop.curve.push_back(place(point));
    const bool first = std::ranges::none_of(stops_, [](const Stop& other) { return other.at.has_value(); });
    if (first && !stop.time) stop.time = stop.label < 0 ? 0 : now_ + kRunUp;
    // One place listed twice is one place.
    if (!first && stop.curve.empty() && stop.label < 0 && stops_.back().at &&
        (*stops_.back().at - *stop.at).norm() * scale_ < 0.005f) {
      Stop& before = stops_.back();
      if (!stop.time && now_ <= std::max(before.earliest, before.time.value_or(0))) return {};
      if (stop.time && !before.time && !before.facing && before.label < 0 && before.curve.empty()) stops_.pop_back();
    }
    if (stop.time) last_place_time_ = *stop.time;
    if (waiting_facing_) {
      stop.facing = std::exchange(waiting_facing_, std::nullopt);
      stop.facing_constraint = waiting_facing_constraint_;
    }
    return insert(std::move(stop));
  }

  /// Puts a stop last, or by its time if that has passed. Stops at one time become one.
  Result insert(Stop stop) {
    const auto later = std::ranges::find_if(
        stops_, [&](const Stop& other) { return stop.time && other.time && *other.time > *stop.time - kSameTime; });
    if (stop.time) now_ = std::max(now_, *stop.time);
    if (later == stops_.end() || *later->time > *stop.time + kSameTime) {
      stops_.insert(later, std::move(stop));
      return {};
    }
    if (stop.at && later->at && (*stop.at - *later->at).norm() * scale_ > 0.005f)
      return Refusal{index_, "the agent is somewhere else at that very time"};
    if ((stop.label >= 0 && later->label >= 0 && stop.label != later->label) ||
        (stop.facing && later->facing && std::abs(wrap_angle(*stop.facing - *later->facing)) > 0.01f))
      return Refusal{index_, "another constraint asks for something else at that very time"};
    if (stop.at || stop.label >= 0) later->constraint = stop.constraint;
    if (stop.at) later->at = stop.at;
    if (stop.at) later->height = stop.height;
    if (!stop.curve.empty()) later->curve = stop.curve;
    later->label = std::max(later->label, stop.label);
    if (stop.facing) later->facing = stop.facing;
    if (stop.facing) later->facing_constraint = stop.facing_constraint;
    return {};
  }

  Result add(const PositionRule& rule) {
    return add_place({{.at = place(rule.at), .time = rule.time, .height = rule.at.y() / scale_}});
  }

  Result add(const DirectionRule& rule) {
    if (on_ground(rule.facing).norm() < 1e-6f)
      return refuse("it points nowhere along the ground", "give \"facing\" an x or a z");
    const float facing = heading_of(on_ground(rule.facing));
    if (rule.time)
      return insert({{.time = rule.time, .facing = facing, .constraint = index_, .facing_constraint = index_}});
    if (stops_.empty()) {
      waiting_facing_ = facing;
      waiting_facing_constraint_ = index_;
    } else {
      stops_.back().facing = facing;
      stops_.back().facing_constraint = index_;
    }
    return {};
  }

  Result add(const PaceRule& rule) {
    if (!(rule.speed >= 0.05 && rule.speed <= 100))
      return refuse("that is no speed to travel at", "give \"speed\" in metres per second, such as 1.3");
    pace_ = rule.speed / scale_;
    pace_constraint_ = index_;
    return {};
  }

  Result add(const CurveRule& rule) {
    if (rule.points.size() < 2) return refuse("a curve needs two points or more", "add points, or use a position");
    const auto last_placed =
        std::ranges::find_if(stops_.rbegin(), stops_.rend(), [](const Stop& stop) { return stop.at.has_value(); });
    if (last_placed == stops_.rend() || (*last_placed->at - place(rule.points[0])).norm() >= kSamePlace)
      if (Result refusal = add(PositionRule{rule.points[0]})) return refusal;
    Stop end{{.at = place(rule.points.back()), .time = rule.time, .height = rule.points.back().y() / scale_}};
    for (const Vec3& point : std::span(rule.points).first(rule.points.size() - 1)) end.curve.push_back(place(point));
    return add_place(std::move(end));
  }

  Result add(const LabelRule& rule) {
    const auto found = std::ranges::find(repertoire_.labels, rule.label);
    if (found == repertoire_.labels.end() || rule.label.empty()) return refuse_label(rule.label);
    const int label = static_cast<int>(found - repertoire_.labels.begin());
    if ((rule.from || rule.to) == (rule.at || rule.time))
      return refuse("a label needs either a span, or a place or time for its peak",
                    "give \"from\" and \"to\", or else \"at\" or \"time\"");
    if (rule.at && !rule.time && label != kIdle && (repertoire_.stands >> label & 1) != 0)
      return refuse("this label lasts and has no peak to put at a place",
                    "list a position, and then the label with \"from\" and \"to\"");
    if (rule.at)
      return add_place({{.at = place(*rule.at), .time = rule.time, .label = label, .height = rule.at->y() / scale_}});
    if (rule.time) return add_moment(label, *rule.time);
    const double from = rule.from.value_or(0);
    if (!rule.to || *rule.to <= from)
      return refuse("the span has no end after its start", "give \"to\" a later time than \"from\"");
    if ((repertoire_.actions >> label & 1) != 0) {
      Result refusal = add_moment(label, (from + *rule.to) / 2);
      route_.least_duration = std::max(route_.least_duration, *rule.to);
      return refusal;
    }
    for (const LabelSpan& other : route_.spans)
      if (label <= kRun && other.label <= kRun && other.label != label && from < other.to - kSameTime &&
          other.from < *rule.to - kSameTime)
        return Refusal{index_, "it overlaps a span of \"" + repertoire_.labels[other.label] + "\""};
    const bool stands = (repertoire_.stands >> label & 1) != 0;
    add_span(with_passages({from, *rule.to, label, index_, stands}));
    if (!stands) return {};
    if (from <= now_ + kSameTime && *rule.to <= now_) return {};
    // Whoever is told to go somewhere and then to stand, stands there.
    if (!stops_.empty() && !stops_.back().time && from > now_ + kSameTime) {
      if (stops_.back().label < 0)
        stops_.back().time = from;
      else  // An action has to be over by then.
        stops_.push_back({{.time = from, .constraint = index_}});
    }
    if (stops_.empty() || stops_.back().time) now_ = *rule.to;
    return {};
  }

  /// A posture is taken up after the last thing that has a time before it.
  LabelSpan with_passages(LabelSpan span) {
    if (!repertoire_.is_posture(span.label)) return span;
    const auto seconds = [&](int from, int to) {
      return static_cast<double>(repertoire_.passages[from][to] + kPassageMargin) / kLibraryRate;
    };
    span.lead = std::min(seconds(kIdle, span.label), span.from);
    for (const Stop& stop : stops_)
      if (stop.time && *stop.time < span.from + (stop.label < 0 ? -kSameTime : kSameTime))
        span.lead = std::clamp(span.from - *stop.time, 0.0, span.lead);
    span.tail = seconds(span.label, kIdle);
    risen_ = std::max(risen_, span.to + span.tail);
    return span;
  }

  /// Where two ways of going nowhere overlap that no clip has at once, the shorter span interrupts the longer.
  void add_span(const LabelSpan& added) {
    std::vector<LabelSpan>& spans = route_.spans;
    const auto clash = std::ranges::find_if(spans, [&](const LabelSpan& other) {
      return added.stands && other.stands && other.label != added.label && added.from < other.to - kSameTime &&
             other.from < added.to - kSameTime &&
             (std::min(added.label, other.label) == kIdle ||
              (repertoire_.together[added.label] >> other.label & 1) == 0);
    });
    if (clash == spans.end()) {
      spans.push_back(added);
      return;
    }
    LabelSpan shorter = added, longer = *clash;
    spans.erase(clash);
    if (shorter.to - shorter.from > longer.to - longer.from) std::swap(shorter, longer);
    add_span(shorter);
    LabelSpan before = longer, after = longer;
    before.to = shorter.from;
    after.from = shorter.to;
    for (const LabelSpan& piece : {before, after})
      if (piece.to - piece.from > kShortestPiece) add_span(piece);
  }

  Result add_moment(int label, double time) { return insert({{.time = time, .label = label, .constraint = index_}}); }

  [[nodiscard]] Result refuse_label(const std::string& name) const {
    if (std::ranges::count(repertoire_.off_level, name) > 0)
      return refuse("every clip with the label \"" + name + "\" climbs or drops, and the ground here is level",
                    "give the shot a \"ground\" with such a place, or add a clip that does it on the floor");
    std::vector<std::string> known = repertoire_.labels;
    std::erase(known, "");
    const std::string cause = "no usable clip has the label \"" + name + "\"";
    if (known.empty()) return refuse(cause, "label a clip, or remove the constraint");
    return refuse(cause, fmt::format("the nearest is \"{}\", of {}; or add a clip with that label",
                                     nearest_word(name, known), listed(known)));
  }

  /// An agent with no place at all starts at the origin.
  Result give_start() {
    if (std::ranges::any_of(stops_, [](const Stop& stop) { return stop.at.has_value(); })) return {};
    index_ = 0;
    return add_place({{.at = Vec2::Zero(), .time = 0.0}});
  }

  void lay_guide() {
    std::vector<Guide::Knot> knots;
    std::vector<std::size_t> knot_of;
    const Stop* timed = nullptr;
    for (const Stop& stop : stops_) {
      double speed = stop.pace;
      if (stop.at && stop.time && timed != nullptr)
        speed = (*stop.at - *timed->at).norm() / (*stop.time - *timed->time);
      const float zone = static_cast<float>(std::clamp(1.6 * speed, 2.0, 10.0));
      for (const Vec2& point : stop.curve) knots.push_back({point, {}, zone});
      knot_of.push_back(knots.size());
      if (stop.at) knots.push_back({*stop.at, stop.facing, zone});
      if (stop.at && stop.time) timed = &stop;
      // A way to face while standing at a place is the way to come to it or leave it.
      if (!stop.at && stop.facing && !knots.empty() && !knots.back().heading && timed != nullptr &&
          *timed->at == knots.back().at &&
          route_.standing_time(*timed->time, *stop.time) > *stop.time - *timed->time - 0.5)
        knots.back().heading = stop.facing;
    }
    const auto facing = std::ranges::find_if(stops_, [](const Stop& stop) { return stop.facing.has_value(); });
    const auto elsewhere = [&](const Guide::Knot& knot) { return (knot.at - knots[0].at).norm() >= kSamePlace; };
    if (facing != stops_.end() && std::ranges::none_of(knots, elsewhere)) knots[0].heading = facing->facing;
    route_.guide = Guide(knots);
    for (std::size_t stop = 0; stop < stops_.size(); ++stop)
      stops_[stop].along = route_.guide.knot_distances()[std::min(knot_of[stop], knots.size() - 1)];
  }

  /// When one who sets out at `from` has travelled for `seconds`, with the stands on the way.
  [[nodiscard]] double after_travel(double from, double seconds) const {
    double to = from + seconds;
    for (std::size_t round = 0; round < route_.spans.size(); ++round)
      to = from + seconds + route_.standing_time(from, to);
    for (const LabelSpan& span : route_.spans)
      if (span.stands && span.from - span.lead < to - kSameTime && span.to + span.tail > to && seconds > 0)
        return after_travel(span.to + span.tail, to - span.from + span.lead);
    return to;
  }

  /// A pace, or a neighbour's time that the usual speed would run into, gives a time to a place that has none.
  Result decide_times() {
    std::optional<double> latest;
    std::size_t last_timed_place = 0;
    for (std::size_t index = stops_.size(); index-- > 0;) {
      stops_[index].latest = latest;
      if (stops_[index].time) latest = stops_[index].time;
      if (stops_[index].time && stops_[index].at) last_timed_place = std::max(last_timed_place, index);
    }
    double time = 0;
    float along = 0;
    for (std::size_t index = 0; index < stops_.size(); ++index) {
      Stop& stop = stops_[index];
      if (!stop.at) continue;
      const auto speed = static_cast<float>(stop.pace > 0 ? stop.pace : repertoire_.usual_speed);
      const double arrival =
          after_travel(time, route_.effort(along, stop.along, speed) / (stop.pace > 0 ? stop.pace : speed));
      const auto next = std::find_if(stops_.begin() + index + 1, stops_.end(),
                                     [](const Stop& other) { return other.at.has_value(); });
      const bool pace_ends = next == stops_.end() ? stop.pace > 0 : next->pace != stop.pace;
      if (!stop.time) {
        if (index < last_timed_place && pace_ends && stop.pace > 0 && arrival > *stop.latest - 0.1)
          return Refusal{stop.pace_constraint,
                         fmt::format("at that pace the agent is late for what is due at {:g} s", *stop.latest)};
        if (index < last_timed_place)
          stop.time = pace_ends && stop.pace > 0 && arrival > std::max(time, stop.earliest) + 0.1
                          ? std::optional(arrival)
                          : std::nullopt;
        else if (stop.latest && arrival > *stop.latest - 0.5)
          stop.time = (next == stops_.end() || !next->latest ? std::max(*stop.latest - 0.5, (time + *stop.latest) / 2)
                                                             : std::optional<double>());
        else if (arrival < stop.earliest + 0.3 && stop.earliest > 0)
          stop.time = stop.earliest + (stop.along - along < kSamePlace ? 0.1 : 1.5);
        else if (pace_ends && arrival > time + 0.1)
          stop.time = arrival;
        stop.paced = stop.time && stop.pace > 0;
        if (stop.paced) stop.constraint = stop.pace_constraint;
      }
      time = stop.time.value_or(arrival);
      along = stop.along;
    }
    expected_end_ = std::max(time, now_);
    return {};
  }

  [[nodiscard]] Result check_speeds() const {
    if (std::max(expected_end_, route_.last_time()) > kLongestTake)
      return Refusal{stops_.back().constraint, "the take would last over two hours",
                     "split the shot; places are in metres"};
    if (stops_.back().along < kSamePlace && std::max(expected_end_, route_.last_time()) < 0.1 &&
        stops_.back().label < 0)
      return Refusal{-1, "its constraints give it nothing to do",
                     "add a second position, or a label over a span of time"};
    const auto far_off = std::ranges::find_if(stops_, [](const Stop& stop) { return stop.at && stop.along > 1; });
    if (far_off != stops_.end() && repertoire_.top_speed == 0)
      return Refusal{far_off->constraint, "no clip of the library walks or runs in a way that can be looped",
                     "add one with two strides or more and its root motion"};
    const Stop* before = nullptr;
    for (const Stop& stop : stops_) {
      if (!stop.at || !stop.time) continue;
      if (before != nullptr && stop.along > before->along) {
        const double seconds = *stop.time - *before->time - route_.standing_time(*before->time, *stop.time);
        const double metres = (stop.along - before->along) * scale_;
        if (seconds < kSameTime)
          return Refusal{stop.constraint, fmt::format("it leaves no time to travel {:.1f} m", metres)};
        if (metres > kBeyondTopSpeed * repertoire_.top_speed * scale_ * seconds)
          return Refusal{stop.constraint,
                         fmt::format("{:.1f} m in {:.3g} s needs {:.1f} m/s, and the library's fastest is {:.1f} m/s",
                                     metres, seconds, metres / seconds, repertoire_.top_speed * scale_)};
      }
      before = &stop;
    }
    return {};
  }

  void list_goals() {
    float along = 0;
    for (const Stop& stop : stops_) {
      const int pieces = stop.curve.empty() ? 0 : std::max(2, static_cast<int>((stop.along - along) / kLooseSpacing));
      for (int piece = 1; piece < pieces; ++piece) {
        const float on = std::lerp(along, stop.along, static_cast<float>(piece) / static_cast<float>(pieces));
        route_.goals.push_back(
            {.at = route_.guide.position(on), .loose = true, .along = on, .constraint = stop.constraint});
      }
      route_.goals.push_back(static_cast<const Goal&>(stop));
      if (stop.at) along = stop.along;
    }
  }

  const Agent& agent_;
  const Repertoire& repertoire_;
  float scale_;
  Route route_;
  std::vector<Stop> stops_;
  int index_ = 0;
  double now_ = 0, risen_ = 0, last_place_time_ = 0, expected_end_ = 0, pace_ = 0;
  int pace_constraint_ = -1, waiting_facing_constraint_ = -1;
  std::optional<float> waiting_facing_;
};

}  // namespace

double Route::standing_time(double from, double to) const {
  std::vector<std::pair<double, double>> stands;
  for (const LabelSpan& span : spans)
    if (span.stands) stands.emplace_back(span.from - span.lead, std::min(span.to + span.tail, to));
  std::ranges::sort(stands);
  double total = 0;
  for (const auto& [start, end] : stands) {
    total += std::max(end - std::max(start, from), 0.0);
    from = std::max(from, end);
  }
  return total;
}

float Route::effort(float from, float to, float speed) const {
  return profile == nullptr ? to - from : profile->effort(to, speed) - profile->effort(from, speed);
}

double Route::last_time() const {
  double last = least_duration;
  for (const Goal& goal : goals) last = std::max(last, goal.time.value_or(0));
  for (const LabelSpan& span : spans) last = std::max(last, span.to);
  return last;
}

std::variant<Route, Refusal> plan_route(const Agent& agent, const Repertoire& repertoire, float scale,
                                        const GroundSurvey& survey) {
  return Planner(agent, repertoire, scale).plan(survey);
}

const Vec3* place_in(const Constraint& constraint) {
  if (const auto* position = std::get_if<PositionRule>(&constraint.rule)) return &position->at;
  if (const auto* label = std::get_if<LabelRule>(&constraint.rule)) return label->at ? &*label->at : nullptr;
  const auto* curve = std::get_if<CurveRule>(&constraint.rule);
  return curve != nullptr && !curve->points.empty() ? &curve->points.back() : nullptr;
}

FilePosition position_of(const Agent& agent, int constraint) {
  std::string place = "agent \"" + agent.name + "\"";
  if (constraint >= 0 && constraint < std::ssize(agent.constraints))
    place += fmt::format(", constraints[{}] ({})", constraint, describe(agent.constraints[constraint]));
  return {.place = place};
}

Error error_for(const Agent& agent, const Refusal& refusal) {
  return {position_of(agent, refusal.constraint), refusal.cause, refusal.remedy};
}

}  // namespace gambol::detail
