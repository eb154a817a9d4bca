#include "gambol/shot/detail/detour.h"

#include <fmt/core.h>

#include <queue>

#include "gambol/shot/detail/obstacles.h"

namespace gambol::detail {
namespace {

constexpr float kRoom = 0.3f;  // Metres beyond the clearance, where there is the space: the hips sway and cut corners.
constexpr float kFinestCell = 0.15f;
constexpr std::size_t kMostCells = 1'000'000;
constexpr float kViaSpacing = 1.5f;

using Way = std::vector<Vec2>;

/// A* on a lattice that is laid only where the search goes. Narrow places cost more, so the way keeps to the middle.
class WayFinder {
 public:
  WayFinder(const Obstacles& obstacles, const Vec2& from, const Vec2& to, float cell)
      : obstacles_(obstacles), from_(from), to_(to), cell_(cell), limits_(obstacles.bounds()) {
    limits_.extend(from).extend(to);
    const float margin = obstacles.reach() + 2 * cell;
    limits_ = {Vec2(limits_.min().array() - margin), Vec2(limits_.max().array() + margin)};
  }

  /// Empty if there is none, or if it was given up.
  Way find() {
    reach({0, 0}, {0, 0}, 0);
    while (!open_.empty() && nodes_.size() < kMostCells) {
      const auto [estimate, x, z] = open_.top();
      open_.pop();
      Node& node = nodes_[Buckets::key(x, z)];
      if (std::exchange(node.done, true)) continue;
      const Vec2 here = place({x, z});
      if ((here - to_).norm() < 2 * cell_ && obstacles_.is_clear(here, to_, obstacles_.clearance() / 2))
        return trace({x, z});
      for (int step = 0; step < 9; ++step)
        if (step != 4) reach({x + step / 3 - 1, z + step % 3 - 1}, {x, z}, node.cost);
    }
    return {};
  }

  [[nodiscard]] bool gave_up() const { return !open_.empty(); }

 private:
  using Cell = std::pair<int, int>;
  struct Node {
    float cost = INFINITY, room = -1;
    Cell parent;
    bool done = false;
  };

  [[nodiscard]] Vec2 place(Cell cell) const { return from_ + cell_ * Vec2(cell.first, cell.second); }

  void reach(Cell cell, Cell parent, float cost) {
    const Vec2 here = place(cell);
    if (!limits_.contains(here)) return;
    Node& node = nodes_[Buckets::key(cell.first, cell.second)];
    if (node.room < 0) node.room = obstacles_.nearest(here).distance;
    const float step = (here - place(parent)).norm(), clearance = obstacles_.clearance();
    if (node.done || node.room < clearance) return;
    if (node.room < step && !obstacles_.is_clear(place(parent), here, clearance / 2)) return;
    cost += step * (1 + 3 * std::max(1 - (node.room - clearance) / kRoom, 0.0f));
    if (cost >= node.cost) return;
    node.cost = cost;
    node.parent = parent;
    open_.emplace(cost + 1.05f * (to_ - here).norm(), cell.first, cell.second);
  }

  Way trace(Cell cell) {
    Way way = {to_};
    for (; cell != Cell(0, 0); cell = nodes_[Buckets::key(cell.first, cell.second)].parent) way.push_back(place(cell));
    way.push_back(from_);
    std::ranges::reverse(way);
    return way;
  }

  const Obstacles& obstacles_;
  Vec2 from_, to_;
  float cell_;
  Eigen::AlignedBox2f limits_;
  std::unordered_map<std::uint64_t, Node> nodes_;
  using Entry = std::tuple<float, int, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_;
};

/// Cuts every corner that can be cut without coming nearer to anything than the way itself does there.
Way pulled_taut(const Way& way, const Obstacles& obstacles) {
  Way taut = {way[0]};
  float room = obstacles.clearance() + kRoom;
  for (std::size_t point = 0; point + 1 < way.size(); ++point) {
    const float here = std::min(obstacles.nearest(way[point]).distance, obstacles.nearest(way[point + 1]).distance);
    room = std::min(room, here);
    if (way[point] == taut.back() || obstacles.is_clear(taut.back(), way[point + 1], room - 0.03f)) continue;
    taut.push_back(way[point]);
    room = std::min(obstacles.clearance() + kRoom, here);
  }
  taut.push_back(way.back());
  return taut;
}

/// Evenly spaced points of a way with its corners rounded, outwards where the obstacles are on the inside.
Way rounded(const Way& taut, const Obstacles& obstacles) {
  constexpr int kFine = 5;
  Way fine = {taut[0]};
  for (std::size_t side = 1; side < taut.size(); ++side) {
    const int pieces = static_cast<int>(std::ceil((taut[side] - taut[side - 1]).norm() * kFine / kViaSpacing));
    for (int piece = 1; piece <= pieces; ++piece)
      fine.emplace_back(taut[side - 1] + (taut[side] - taut[side - 1]) * piece / pieces);
  }
  for (int round = 0; round < 16; ++round)
    for (std::size_t point = 1; point + 1 < fine.size(); ++point) {
      Vec2 moved = (fine[point - 1] + 2 * fine[point] + fine[point + 1]) / 4;
      const Obstacles::Nearest nearest = obstacles.nearest(moved);
      const float wanted = obstacles.clearance() + kRoom;
      moved += nearest.away * std::max(wanted - nearest.distance, 0.0f);
      if (obstacles.nearest(moved).distance >= std::min(obstacles.nearest(fine[point]).distance, wanted - 0.03f))
        fine[point] = moved;
    }
  // The last point before a place is left out where it would crowd it.
  Way spaced;
  for (std::size_t point = 1, last = 0; point + 2 < fine.size(); ++point)
    if (point >= last + kFine ||
        (point >= last + 2 && !obstacles.is_clear(fine[last], fine[point + 1], obstacles.clearance() + kRoom / 2)))
      spaced.push_back(fine[last = point]);
  return spaced;
}

/// The points to pass between two places: none if nothing is in the way, and nothing if there is no way.
std::optional<std::vector<Vec3>> way_round(const Vec3& from, const Vec3& to, const Obstacles& obstacles) {
  const Vec2 start = on_ground(from), end = on_ground(to);
  if (obstacles.is_clear(start, end, obstacles.clearance())) return std::vector<Vec3>();
  for (int coarser = 1; coarser <= 64; coarser *= 4) {
    WayFinder finder(obstacles, start, end, kFinestCell * static_cast<float>(coarser));
    const Way way = finder.find();
    if (way.empty() && finder.gave_up()) continue;
    if (way.empty()) break;
    std::vector<Vec3> points;
    for (const Vec2& point : rounded(pulled_taut(way, obstacles), obstacles))
      points.push_back(from_ground(point, from.y()));
    return points;
  }
  return std::nullopt;
}

}  // namespace

std::variant<Agent, Refusal> with_detours(Agent agent, const Obstacles& obstacles) {
  const auto room = [&](const Vec3& place) { return obstacles.nearest(on_ground(place)).distance; };
  std::optional<Vec3> before;
  for (int index = 0; index < std::ssize(agent.constraints); ++index) {
    Constraint& constraint = agent.constraints[index];
    if (place_in(constraint) == nullptr) continue;
    auto* curve = std::get_if<CurveRule>(&constraint.rule);
    std::vector<Vec3> places = curve != nullptr ? curve->points : std::exchange(constraint.via, {});
    if (curve == nullptr) places.push_back(*place_in(constraint));
    std::vector<Vec3> points, blocked;
    for (std::size_t point = 1; point + 1 < places.size(); ++point)
      if (room(places[point]) < obstacles.clearance() + kRoom) blocked.push_back(places[point]);
    for (std::size_t point = 0; point < places.size(); ++point) {
      const Vec3& place = places[point];
      const bool opens_curve = curve != nullptr && point == 0, exact = opens_curve || point + 1 == places.size();
      // A curve is left early and joined again late, or it would turn sharply on both sides of what blocks it.
      const auto is_near = [&](const Vec3& other) { return (other - place).norm() < 2 * kViaSpacing; };
      if (!exact && (room(place) < obstacles.clearance() + kRoom || std::ranges::any_of(blocked, is_near))) continue;
      if (room(place) < obstacles.clearance())
        return Refusal{
            index,
            room(place) > 0 ? fmt::format("it is {:.2f} m from an obstacle", room(place)) : "it is inside an obstacle",
            fmt::format(R"(move it {:g} m clear, or lower the shot's "clearance")", obstacles.clearance())};
      auto way = way_round(before.value_or(place), place, obstacles);
      if (!way)
        return Refusal{index, "obstacles leave no way there",
                       fmt::format(R"(open a gap of {:g} m, or lower the shot's "clearance")",
                                   2 * obstacles.clearance() + kFinestCell)};
      std::ranges::move(*way, std::back_inserter(opens_curve ? constraint.via : points));
      points.push_back(place);
      before = place;
    }
    if (curve != nullptr)
      curve->points = std::move(points);
    else
      constraint.via.assign(points.begin(), points.end() - 1);
  }
  return agent;
}

}  // namespace gambol::detail
