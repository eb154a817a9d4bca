#include "gambol/shot/detail/agree_places.h"

#include <map>

#include "gambol/shot/detail/least_squares.h"

namespace gambol::detail {
namespace {

constexpr double kFixed = 1e9;
constexpr double kTied = 1e5;
constexpr double kStaying = 1e2;
constexpr double kTravelHeading = 0.5;  // Per square radian off the way that an agent is going.
constexpr double kAnyHeading = 0.005;
constexpr float kShortWay = 0.9f;  // Metres. Less than this is hard to walk, and is left to whoever walks anyway.

/// Draws a spot to `target`, or to `target` from another spot.
struct Pull {
  int spot = 0;
  int from = -1;
  Vec2 target = Vec2::Zero();
  double weight = 0;
};

/// Draws a spot's heading to `heading`, or to the way that it is going if that is far enough to tell.
struct Aim {
  float heading = 0;
  double weight = 0;
  std::optional<Pull> coming, going;  ///< Only `from` and `target` count: where it comes from and goes to.
};

class Agreement {
 public:
  explicit Agreement(Meetings& meetings) : aims(meetings.spots.size()), spots_(meetings.spots), ties_(meetings.ties) {}

  std::vector<Pull> pulls;
  std::vector<Aim> aims;

  /// Gauss-Newton from where the spots are. Returns the cost.
  double descend() {
    double cost = 0;
    for (int round = 0; round < 40; ++round) {
      LeastSquares problem(3 * spots_.size());
      // Until the offsets hold, the bearings between spots mean nothing.
      cost = linearise(problem, round > 0);
      // A pull on an offset swings its agent round, which the equations don't foresee. Damping stands in for that.
      for (int spot = 0; spot < std::ssize(spots_); ++spot)
        problem.add({{3 * spot + 2, 1}}, 0, 0.3 * std::pow(1.15, round));
      const std::vector<double> change = problem.solve();
      double turn = 0, largest = 0;
      for (std::size_t index = 0; index < change.size(); ++index) {
        largest = std::max(largest, std::abs(change[index]));
        if (index % 3 == 2) turn = std::max(turn, std::abs(change[index]));
      }
      const double share = round == 0 ? 1 : std::min(1.0, 0.5 / std::max(turn, 1e-9));
      for (std::size_t spot = 0; spot < spots_.size(); ++spot) {
        spots_[spot].root.position += (share * Eigen::Vector2d(change[3 * spot], change[3 * spot + 1])).cast<float>();
        spots_[spot].root.heading += static_cast<float>(share * change[3 * spot + 2]);
      }
      if (round > 1 && largest < 1e-4) break;
    }
    return cost;
  }

  /// Who comes from which side is a choice between valleys, so the free headings are started four ways round.
  void search() {
    const std::vector<Spot> start = spots_;
    std::vector<Spot> best;
    double least = INFINITY;
    for (int quarter = 0; quarter < 4; ++quarter) {
      spots_ = start;
      for (std::size_t spot = 0; spot < spots_.size(); ++spot)
        if (aims[spot].weight < 1) spots_[spot].root.heading += static_cast<float>(quarter) * kPi / 2;
      if (const double cost = descend(); best.empty() || cost < least - 1e-4) {
        least = cost;
        best = spots_;
      }
    }
    spots_ = best;
  }

 private:
  [[nodiscard]] Vec2 end_of(const Pull& pull) const {
    return pull.from < 0 ? pull.target : Vec2(spots_[pull.from].root.position + pull.target);
  }

  double linearise(LeastSquares& problem, bool with_headings) const {
    double cost = 0;
    const auto add = [&](const std::vector<LeastSquares::Term>& terms, double miss, double weight) {
      problem.add(terms, -miss, weight);
      cost += std::min(weight, kTied) * miss * miss;
    };
    for (const Pull& pull : pulls)
      for (int axis = 0; axis < 2; ++axis) {
        std::vector<LeastSquares::Term> terms = {{3 * pull.spot + axis, 1}};
        if (pull.from >= 0) terms.push_back({3 * pull.from + axis, -1});
        add(terms, (spots_[pull.spot].root.position - end_of(pull))[axis], pull.weight);
      }
    for (int spot = 0; spot < std::ssize(spots_); ++spot) {
      const Aim& aim = aims[spot];
      const Root& root = spots_[spot].root;
      Vec2 way = Vec2::Zero();
      if (const Vec2 in = aim.coming ? Vec2(root.position - end_of(*aim.coming)) : Vec2::Zero(); in.norm() > kShortWay)
        way += in.normalized();
      if (aim.going && !way.isZero()) way += 0.9f * (end_of(*aim.going) - root.position).normalized();
      if (!with_headings)
        add({{3 * spot + 2, 1}}, 0, kFixed);
      else if (way.isZero())
        add({{3 * spot + 2, 1}}, wrap_angle(root.heading - aim.heading), aim.weight);
      else
        add({{3 * spot + 2, 1}}, wrap_angle(root.heading - heading_of(way)), kTravelHeading);
    }
    for (const Tie& tie : ties_) {
      if (tie.kind == Tie::Kind::Facing && !with_headings) continue;
      for (const TieRow& row : tie_rows(tie, spots_[tie.a].root, spots_[tie.b].root)) {
        std::vector<LeastSquares::Term> terms(6);
        for (int part = 0; part < 6; ++part)
          terms[part] = {3 * (part < 3 ? tie.a : tie.b) + part % 3, row.slopes[part]};
        add(terms, row.miss, kTied);
      }
    }
    return cost;
  }

  std::vector<Spot>& spots_;
  const std::vector<Tie>& ties_;
};

/// How freely an actor can be displaced between two frames: more the faster it goes, and hardly while told to stand.
double freedom(const Actor& actor, int first, int last) {
  const double own_fps = actor.attempt.motion.poses.fps();
  const double seconds = (last - first) / own_fps;
  const double standing = actor.attempt.route->standing_time(first / own_fps, last / own_fps);
  return 1e-4 + 0.15 * std::max(seconds - standing, 0.0) +
         std::max((actor.place(last) - actor.place(first)).norm() - 0.3, 0.0);
}

/// Chains an actor's spots to each other and to its own places, as the points of a Laplacian edit are.
void chain(const Actor& actor, int index, std::vector<Spot>& spots, Agreement& agreement) {
  std::map<int, int> knots;  // A spot by frame, or -1 for a place of its own.
  std::map<int, bool> faced;
  const bool placed =
      std::ranges::any_of(actor.agent.constraints, [](const Constraint& own) { return place_in(own) != nullptr; });
  for (std::size_t goal = 0; actor.tables != nullptr && goal < actor.attempt.route->goals.size(); ++goal) {
    const Goal& own = actor.attempt.route->goals[goal];
    if (own.at && !own.loose && placed) knots[actor.attempt.fit.goal_frames[goal]] = -1;
    if (own.facing) faced[actor.attempt.fit.goal_frames[goal]] = true;
  }
  for (int number = 0; number < std::ssize(spots); ++number) {
    Spot& spot = spots[number];
    if (spot.actor != index) continue;
    spot.root = actor.hips(spot.frame);
    spot.own_place = actor.tables == nullptr || knots.contains(spot.frame);
    spot.own_heading = actor.tables == nullptr || faced.contains(spot.frame);
    knots[spot.frame] = number;
    agreement.pulls.push_back({number, -1, spot.root.position, spot.own_place ? kFixed : 1e-4});
    // One who has been told which way to face, and has not moved since, still should.
    const auto told = faced.upper_bound(spot.frame);
    const bool keeps_heading =
        told != faced.begin() && (actor.place(std::prev(told)->first) - spot.root.position).norm() < kShortWay;
    agreement.aims[number] = {spot.root.heading, spot.own_heading ? kFixed : keeps_heading ? kStaying : kAnyHeading};
  }
  if (actor.tables == nullptr) return;
  for (auto before = knots.begin(), after = std::next(before); after != knots.end(); ++before, ++after) {
    const double weight = 1 / freedom(actor, before->first, after->first);
    const auto link = [&](const auto& own, const auto& other, std::optional<Pull> Aim::* side) {
      if (own.second < 0) return;
      const Vec2 here = actor.place(own.first), there = actor.place(other.first);
      const bool both = other.second >= 0;
      agreement.pulls.push_back(
          {own.second, other.second, both ? Vec2(here - there) : here, both ? weight / 2 : weight});
      if (!spots[own.second].own_heading)
        agreement.aims[own.second].*side = Pull{0, other.second, both ? Vec2::Zero() : there};
    };
    link(*after, *before, &Aim::coming);
    link(*before, *after, &Aim::going);
  }
}

/// Marks those who stand near their spots anyway as staying, unless that leaves a tie with no one to meet it.
bool mark_stayers(std::span<const Actor> actors, Meetings& meetings) {
  std::vector<std::pair<float, int>> near;
  for (int number = 0; number < std::ssize(meetings.spots); ++number) {
    const Spot& spot = meetings.spots[number];
    const Actor& actor = actors[spot.actor];
    const Vec2 alone = actor.place(spot.frame);
    const int earlier = std::max(spot.frame - actor.frame_at(2), 0);
    const int later = spot.frame + (earlier == 0 ? actor.frame_at(2) : 0);
    if (const float way = (spot.root.position - alone).norm();
        !spot.own_place && way < kShortWay && (actor.place(later) - actor.place(earlier)).norm() < kShortWay)
      near.emplace_back(way, number);
  }
  std::ranges::sort(near);
  const auto is_still = [&](int spot) { return meetings.spots[spot].stays || meetings.spots[spot].own_place; };
  for (const auto& candidate : near) {
    const int number = candidate.second;
    meetings.spots[number].stays = std::ranges::none_of(meetings.ties, [&](const Tie& tie) {
      return tie.kind != Tie::Kind::Facing &&
             ((tie.a == number && is_still(tie.b)) || (tie.b == number && is_still(tie.a)));
    });
  }
  return !near.empty();
}

}  // namespace

int Meetings::spot(int actor, int frame, int link) {
  const auto found =
      std::ranges::find_if(spots, [&](const Spot& one) { return one.actor == actor && one.frame == frame; });
  const int index = static_cast<int>(found - spots.begin());
  if (found == spots.end()) spots.push_back({actor, frame, link});
  return index;
}

std::pair<std::size_t, double> Meetings::worst_miss() const {
  std::pair<std::size_t, double> worst = {0, 0};
  for (std::size_t tie = 0; tie < ties.size(); ++tie) {
    double squared = 0;
    for (const TieRow& row : tie_rows(ties[tie], spots[ties[tie].a].root, spots[ties[tie].b].root))
      squared += square(row.miss);
    if (!(std::sqrt(squared) <= worst.second)) worst = {tie, std::sqrt(squared)};
  }
  return worst;
}

void agree_places(std::span<const Actor> actors, Meetings& meetings) {
  Agreement agreement(meetings);
  for (Spot& spot : meetings.spots) spot.stays = false;
  for (int actor = 0; actor < std::ssize(actors); ++actor)
    if (std::ranges::count(meetings.spots, actor, &Spot::actor) > 0)
      chain(actors[actor], actor, meetings.spots, agreement);
  agreement.search();
  if (!mark_stayers(actors, meetings)) return;
  for (int number = 0; number < std::ssize(meetings.spots); ++number)
    if (const Spot& spot = meetings.spots[number]; spot.stays)
      agreement.pulls.push_back({number, -1, actors[spot.actor].place(spot.frame), kStaying * 100});
  (void)agreement.descend();
}

void settle_near(std::span<const Root> roots, Meetings& meetings) {
  Agreement agreement(meetings);
  for (int number = 0; number < std::ssize(roots); ++number) {
    Spot& spot = meetings.spots[number];
    if (!spot.own_place) spot.root.position = roots[number].position;
    if (!spot.own_heading) spot.root.heading = roots[number].heading;
    const double weight = spot.stays ? kStaying : 1;
    agreement.pulls.push_back({number, -1, spot.root.position, spot.own_place ? kFixed : weight});
    agreement.aims[number] = {spot.root.heading, spot.own_heading ? kFixed : weight};
  }
  (void)agreement.descend();
}

}  // namespace gambol::detail
