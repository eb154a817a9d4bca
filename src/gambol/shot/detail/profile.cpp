#include "gambol/shot/detail/profile.h"

#include <fmt/core.h>

#include "gambol/edit/detail/signal.h"
#include "gambol/edit/detail/sole_gauge.h"
#include "gambol/shot/detail/crossing.h"
#include "gambol/shot/detail/waypoints.h"

namespace gambol::detail {
namespace {

constexpr float kSpacing = Profile::kSpacing;
constexpr float kEdge = 1.4f * kSpacing;  // A change of height between two samples that is no slope.
constexpr float kSteepestWalk = 0.65f;
constexpr float kSteepestClimb = 1.0f;

// Lengths are for a figure of size 1.
constexpr float kShortestTread = 0.11f;
constexpr float kLongestStair = 0.42f;
constexpr float kLeastRiser = 0.09f;
constexpr float kOverBrink = 0.03f;  // Of tread, beyond a joint.
constexpr float kGoalSpacing = 1;

/// What a goal of the route is blamed for: the first real place at or after `along`.
int constraint_at(std::span<const Goal> goals, float along) {
  int constraint = -1;
  for (const Goal& goal : goals) {
    if (!goal.at) continue;
    constraint = goal.constraint;
    if (goal.along >= along) break;
  }
  return constraint;
}

class Surveyor {
 public:
  Surveyor(const Site& site, const Tables& tables, const Guide& guide, std::span<Goal> goals)
      : tables_(tables),
        guide_(guide),
        goals_(goals),
        floor_(site.floor()),
        size_(site.size),
        count_(static_cast<int>(guide.knot_distances().back() / kSpacing) + 1),
        profile_{.site = site, .samples = std::vector<Profile::Sample>(count_)} {}

  std::variant<Profile, Refusal> run() && {
    if (auto refusal = find_floors()) return *refusal;
    find_treads();
    if (const auto stuck = plan_crossings(profile_, tables_, guide_, goals_)) return refuse_after(*stuck);
    find_flights();
    describe_samples();
    find_narrows();
    return std::move(profile_);
  }

 private:
  [[nodiscard]] static float along_of(int sample) { return static_cast<float>(sample) * kSpacing; }
  [[nodiscard]] float height(int sample) const { return floors_[std::clamp(sample, 0, count_ - 1)].height; }
  [[nodiscard]] int samples_in(float metres) const { return static_cast<int>(metres * size_ / kSpacing); }
  [[nodiscard]] std::string place_of(float along) const {
    return profile_.site.describe(from_ground(guide_.position(along), profile_.at(along).height));
  }

  std::optional<Refusal> find_floors() {
    const Site& site = profile_.site;
    std::vector<Vec2> points(count_);
    for (int sample = 0; sample < count_; ++sample) points[sample] = guide_.position(along_of(sample));
    std::vector<FloorWish> wishes;
    for (const Goal& goal : goals_)
      if (goal.at && std::ranges::count(tables_.climbing.jumps, goal.label, &Jump::label) == 0) {
        const Vec3 place = from_ground(*goal.at, goal.height);
        if (!site.ground->height_near(on_ground(site.in_shot(place)), 0))
          return Refusal{goal.constraint, "there is no ground under it", extent()};
        wishes.push_back({profile_.index_of(goal.along), goal.height});
        points[wishes.back().point] = *goal.at;
      }
    floors_ = follow_floors(site, points, wishes);
    for (int sample = 0; sample < count_; ++sample) profile_.samples[sample].height = floors_[sample].height;
    const auto wall = std::ranges::find_if(floors_, &FloorPoint::walled);
    if (wall == floors_.end()) return std::nullopt;
    const float along = along_of(static_cast<int>(wall - floors_.begin()));
    return Refusal{constraint_at(goals_, along),
                   "a wall or another floor is in the way at " + place_of(along - kSpacing),
                   "add positions that lead round it, with the heights of their floors"};
  }

  [[nodiscard]] std::string extent() const {
    const Eigen::AlignedBox3f& box = profile_.site.ground->bounds();
    return fmt::format("move it onto the mesh, which spans x from {:.2f} to {:.2f} and z from {:.2f} to {:.2f} m",
                       box.min().x(), box.max().x(), box.min().z(), box.max().z());
  }

  [[nodiscard]] bool is_edge(int sample) const { return std::abs(height(sample) - height(sample - 1)) > kEdge; }

  /// Whether it is part of a slope, a stride long, that the library can't take.
  [[nodiscard]] bool is_too_steep(int sample) const {
    const int reach = samples_in(0.3f);
    float rise = 0;
    for (int other = sample - reach + 1; other <= sample + reach; ++other)
      if (!is_edge(other)) rise += height(other) - height(other - 1);
    const bool climbs = tables_.climbing.stair_seconds[rise > 0 ? kUp : kDown] > 0;
    return std::abs(rise) > (climbs ? kSteepestClimb : kSteepestWalk) * along_of(2 * reach);
  }

  void find_treads() {
    std::vector<bool> standable(count_);
    for (int sample = 0; sample < count_; ++sample) standable[sample] = !floors_[sample].hole && !is_too_steep(sample);
    for (int first = 0, last = 1; first < count_; first = last++) {
      while (last < count_ && standable[first] && standable[last] && !is_edge(last)) ++last;
      const bool at_end = first == 0 || last == count_;
      if (!at_end && (!standable[first] || last - first < samples_in(kShortestTread))) continue;
      Tread tread{along_of(first) - kSpacing / 2, along_of(last) - kSpacing / 2};
      // A foot may hang over a brink, but not reach into a riser.
      const bool riser_behind = height(first - 1) > height(first) + kEdge,
                 riser_ahead = height(last) > height(last - 1) + kEdge;
      const float half = tables_.climbing.half_foot;
      if (first == 0) tread.from = -kOpenEnd;
      if (last == count_) tread.to += kOpenEnd;
      tread.first = tread.from + half + size_ * (riser_behind ? kHeelLength + 0.01f : kOverBrink);
      tread.last = tread.to - half - size_ * (riser_ahead ? kToeLength + 0.01f : kOverBrink);
      if (tread.first > tread.last) tread.first = tread.last = (tread.first + tread.last) / 2;
      profile_.treads.push_back(tread);
    }
  }

  [[nodiscard]] Refusal refuse_after(int stuck) const {
    const Tread &from = profile_.treads[stuck], &next = profile_.treads[stuck + 1];
    const float scale = profile_.site.scale, brink = from.to - kSpacing / 2, width = (next.from - from.to) * scale;
    const int first = static_cast<int>(profile_.index_of(brink)),
              last = static_cast<int>(profile_.index_of(next.from + kSpacing / 2));
    float rise = 0;
    for (int sample = first; sample <= last; ++sample)
      if (std::abs(height(sample) - height(first)) > std::abs(rise)) rise = height(sample) - height(first);
    const bool hole = std::any_of(&floors_[first], &floors_[last], [](const FloorPoint& one) { return one.hole; });
    const int constraint = constraint_at(goals_, next.from);
    if (hole)
      return {constraint,
              fmt::format("the way leaves the ground at {} for {:.2f} m, and no clip jumps that far", place_of(brink),
                          width),
              "add positions that keep it on the mesh"};
    const bool sheer = width < 0.3f * size_ * scale;
    return {constraint,
            fmt::format("the ground {} {:.2f} m{} at {}, and no clip can {}", rise > 0 ? "rises" : "drops",
                        std::abs(rise) * scale, sheer ? "" : fmt::format(" in {:.2f} m", width), place_of(brink),
                        rise > 0 ? "climb that" : "get down that"),
            sheer ? "add positions that lead round it or by way of stairs, or a clip of such a jump"
                  : "add positions that lead round it or across the slope, or clips of stairs"};
  }

  void find_flights() {
    std::vector<Flight>& flights = profile_.flights;
    for (int tread = 1; tread < std::ssize(profile_.treads); ++tread) {
      const Tread &from = profile_.treads[tread - 1], &to = profile_.treads[tread];
      const float rise = profile_.at(to.first).height - profile_.at(from.last).height;
      const int way = rise > 0 ? kUp : kDown;
      if (std::abs(rise) < kLeastRiser * size_ || tables_.climbing.stair_seconds[way] == 0 ||
          std::ranges::count(profile_.leaps, tread - 1, &Leap::tread) > 0)
        continue;
      if (flights.empty() || flights.back().way != way || to.from - flights.back().to > kLongestStair * size_)
        flights.push_back({to.from, to.from, way});
      flights.back().to = to.from;
      ++flights.back().risers;
    }
    std::erase_if(flights, [](const Flight& flight) { return flight.risers < 2; });
  }

  void describe_samples() {
    const int near = samples_in(0.6f), far = samples_in(1.3f);
    std::vector<GroundKind> own(count_, GroundKind::Level);
    for (int sample = 0; sample < count_; ++sample) {
      const int reach = std::min({near, sample, count_ - 1 - sample});
      const float before = height(sample - reach), after = height(sample + reach);
      if (std::abs(after - before) > 0.06f * size_) own[sample] = GroundKind::Sloping;
      if (is_edge(sample) || floors_[sample].hole || std::abs((before + after) / 2 - height(sample)) > 0.05f * size_)
        own[sample] = GroundKind::Broken;
    }
    // What is jumped over is no reason to pick one's way, and nor is a lone kerb.
    const std::vector<Tread>& treads = profile_.treads;
    const auto is_long = [&](const Tread& tread) { return tread.to - tread.from > along_of(far); };
    for (int tread = 0; tread + 1 < std::ssize(treads); ++tread)
      if ((is_long(treads[tread]) && is_long(treads[tread + 1])) ||
          std::ranges::count(profile_.leaps, tread, &Leap::tread) > 0)
        std::fill(&own[profile_.index_of(treads[tread].to - along_of(near + 1))],
                  &own[profile_.index_of(treads[tread + 1].from + along_of(near + 1))] + 1, GroundKind::Sloping);
    for (int sample = 0, tread = 0; sample < count_; ++sample) {
      Profile::Sample& entry = profile_.samples[sample];
      const float along = along_of(sample);
      entry.surface =
          *std::max_element(own.begin() + std::max(sample - far, 0), own.begin() + std::min(sample + far, count_));
      while (tread + 1 < std::ssize(profile_.treads) && profile_.treads[tread + 1].from <= along) ++tread;
      entry.tread = tread;
      for (const Flight& flight : profile_.flights) {
        const float going = (flight.to - flight.from) / static_cast<float>(flight.risers - 1);
        // Getting on and off takes about another step.
        const float steps = std::clamp((along - flight.from) / going + 1, 0.0f, static_cast<float>(flight.risers + 1));
        entry.stair_metres += steps * going;
        entry.stair_seconds += steps * tables_.climbing.stair_seconds[flight.way];
      }
    }
  }

  /// Whether a path that strayed to the side here would meet a wall or a brink.
  [[nodiscard]] bool is_hemmed_in(float along) const {
    const Site& site = profile_.site;
    const Vec3 knee = from_ground(guide_.position(along), profile_.at(along).height + 0.6f * size_);
    const Vec3 left = from_ground(direction_of(guide_.heading(along) + kPi / 2)) * size_;
    return std::ranges::any_of(std::array{-0.9f, -0.45f, 0.45f, 0.9f}, [&](float aside) {
      const auto floor = floor_(knee + aside * left);
      return !floor || std::abs(*floor - profile_.at(along).height) > (0.15f + 0.35f * std::abs(aside)) * size_ ||
             site.blocks(knee, knee + aside * left);
    });
  }

  void find_narrows() {
    const int reach = samples_in(0.5f);
    const auto mark = [&](int sample) {
      for (int other = std::max(sample - reach, 0); other <= std::min(sample + reach, count_ - 1); ++other)
        profile_.samples[other].narrow = true;
    };
    for (int sample = 0; sample < count_; sample += std::max(reach / 2, 1))
      if (is_hemmed_in(along_of(sample))) mark(sample);
    for (const Tread& tread : std::span(profile_.treads).subspan(1))
      mark(static_cast<int>(profile_.index_of(tread.from)));
  }

  static constexpr float kOpenEnd = 100;

  const Tables& tables_;
  const Guide& guide_;
  std::span<Goal> goals_;
  FloorBelow floor_;
  float size_;
  int count_;
  Profile profile_;
  std::vector<FloorPoint> floors_;
};

}  // namespace

std::variant<Profile, Refusal> survey(const Site& site, const Tables& tables, const Guide& guide,
                                      std::span<Goal> goals) {
  return Surveyor(site, tables, guide, goals).run();
}

void add_ground_goals(Route& route, float usual_speed) {
  const Profile& profile = *route.profile;
  const auto add = [&](float along, int label, int leap) {
    insert_in_order(route,
                    {.at = route.guide.position(along),
                     .label = label,
                     .loose = true,
                     .along = along,
                     .of_ground = true,
                     .leap = leap},
                    usual_speed);
  };
  const float length = route.guide.knot_distances().back(), spacing = kGoalSpacing * profile.site.size;
  for (int leap = 0; leap < std::ssize(profile.leaps); ++leap)
    if (std::ranges::count(route.goals, leap, &Goal::leap) == 0)
      add(std::clamp(profile.leaps[leap].along, kSpacing, std::max(length - kSpacing, kSpacing)),
          profile.leaps[leap].label, leap);
  for (int mark = 1; static_cast<float>(mark) * spacing < length; ++mark) {
    const float along = static_cast<float>(mark) * spacing;
    // The run-up to an action has to be long enough to stretch.
    const auto crowds = [&](const Goal& goal) {
      return goal.at && along < goal.along + spacing / 2 && along > goal.along - (goal.label >= 0 ? 3 : 0.5f) * spacing;
    };
    if (profile.at(along).narrow && std::ranges::none_of(route.goals, crowds)) add(along, -1, -1);
  }
}

}  // namespace gambol::detail
