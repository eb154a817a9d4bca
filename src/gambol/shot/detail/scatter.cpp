#include "gambol/shot/detail/scatter.h"

#include <fmt/core.h>

#include "gambol/shot/detail/obstacles.h"
#include "gambol/shot/detail/shot_values.h"
#include "gambol/shot/ground.h"

namespace gambol::detail {
namespace {

constexpr float kUsualSpacing = 0.7f;
constexpr float kTightest = 0.3f;  // Metres, where no spacing is asked for.
constexpr int kEasyTries = 12;     // With room to spare, which spreads a thin crowd evenly.
constexpr int kMostTries = 600;
constexpr float kOnEdge = 0.02f;

/// Draws places evenly over some triangles.
class Surface {
 public:
  explicit Surface(std::vector<Corners> triangles) : triangles_(std::move(triangles)) {
    double area = 0;
    for (const auto& [a, b, c] : triangles_) {
      areas_.push_back(area += std::abs(cross(on_ground(b - a), on_ground(c - a))) / 2);
      bounds.extend(a).extend(b).extend(c);
    }
  }

  [[nodiscard]] double area() const { return areas_.empty() ? 0 : areas_.back(); }

  [[nodiscard]] Vec3 draw(Chance chance) const {
    const double at = static_cast<double>(chance.bits() >> 11) / static_cast<double>(std::uint64_t{1} << 53) * area();
    const auto& [a, b, c] = triangles_[std::ranges::lower_bound(areas_, at) - areas_.begin()];
    float u = chance.of(0).share(), v = chance.of(1).share();
    if (u + v > 1) std::tie(u, v) = std::pair(1 - u, 1 - v);
    return a + u * (b - a) + v * (c - a);
  }

  Eigen::AlignedBox3f bounds;

 private:
  std::vector<Corners> triangles_;
  std::vector<double> areas_;
};

/// Throws darts: each place is the first of an agent's own draws that keeps its distance from those before.
class Darts {
 public:
  Darts(const Crowd& crowd, const Shot& shot, std::vector<Vec3> taken)
      : least_(std::max(crowd.spacing.value_or(kTightest), shot.avoid > 0 ? shot.avoid + 0.06f : 0)),
        usual_(std::max(crowd.spacing.value_or(kUsualSpacing), shot.avoid > 0 ? shot.avoid + 0.25f : 0)),
        buckets_(std::max(3 * usual_, 0.1f)),
        places_(std::move(taken)) {
    for (int place = 0; place < std::ssize(places_); ++place) buckets_.add(on_ground(places_[place]), place);
  }

  [[nodiscard]] float usual() const { return usual_; }
  [[nodiscard]] float least() const { return least_; }

  /// `draw` gives a place for each try, or nothing where that is no place to stand.
  std::optional<Vec3> place(const std::function<std::optional<Vec3>(int)>& draw) {
    for (int tries = 0; tries < kMostTries; ++tries) {
      const std::optional<Vec3> place = draw(tries);
      if (!place) continue;
      const float spacing =
          tries < kEasyTries ? usual_ * std::lerp(1.5f, 1.0f, static_cast<float>(tries) / kEasyTries)
                             : std::lerp(usual_, least_, std::min(static_cast<float>(tries - kEasyTries) / 60, 1.0f));
      bool free = true;
      buckets_.near(on_ground(*place), spacing, [&](int other) {
        const Vec3 apart = places_[other] - *place;
        free = free && (on_ground(apart).squaredNorm() >= square(spacing) || std::abs(apart.y()) > 2);
      });
      if (!free) continue;
      buckets_.add(on_ground(*place), static_cast<int>(places_.size()));
      return places_.emplace_back(*place);
    }
    return std::nullopt;
  }

 private:
  float least_, usual_;
  Buckets buckets_;
  std::vector<Vec3> places_;
};

std::vector<CrowdPoint> line_up(const Formation& formation, int count) {
  const float heading = heading_of(on_ground(formation.facing));
  const auto number = static_cast<float>(count);
  const int columns =
      formation.columns > 0 ? std::min(formation.columns, count) : static_cast<int>(std::ceil(std::sqrt(number)));
  const float inner =
      formation.radius > 0 ? formation.radius : std::max(number, 3.0f) * formation.across / (2 * kPi) + 1e-3f;
  std::vector<CrowdPoint> points;
  for (int row = 0; std::ssize(points) < count; ++row) {
    const float back = static_cast<float>(row) * formation.behind, radius = inner + back;
    const int room = formation.shape == Formation::Shape::Grid ? columns
                     : formation.shape == Formation::Shape::Wedge
                         ? row + 1
                         : std::max(static_cast<int>(2 * kPi * radius / formation.across), 1);
    const int seats = std::min(room, count - static_cast<int>(points.size()));
    for (int seat = 0; seat < seats; ++seat) {
      const bool ring = formation.shape == Formation::Shape::Ring;
      const float round = heading + 2 * kPi * static_cast<float>(seat) / static_cast<float>(seats);
      const Vec2 place =
          ring ? Vec2(radius * direction_of(round))
               : turned({(static_cast<float>(seat) - static_cast<float>(room - 1) / 2) * formation.across, -back},
                        heading);
      points.push_back({.at = formation.at + from_ground(place, static_cast<float>(row) * formation.rise),
                        .heading = ring ? round + kPi : heading});
    }
  }
  return points;
}

class Scatterer {
 public:
  Scatterer(const Crowd& crowd, const Surroundings& surroundings, Chance chance, Taken& taken, const Monitor& monitor)
      : crowd_(crowd), surroundings_(surroundings), chance_(chance), taken_(taken), monitor_(monitor) {}

  Scattered scatter() && {
    std::visit([&](const auto& start) { start_from(start); }, crowd_.start);
    for (std::size_t index = 0; index < points().size(); ++index) {
      CrowdPoint& point = points()[index];
      if (point.name.empty()) point.name = name_of(index);
      if (const Ground* ground = surroundings_.ground)
        point.at.y() = ground->height_near(on_ground(point.at), point.at.y()).value_or(point.at.y());
      if (crowd_.travel && !point.goal) point.goal = point.at + *crowd_.travel;
    }
    if (!crowd_.goal.empty()) share_goal();
    for (std::size_t index = 0; index < points().size() && surroundings_.shot.avoid > 0; ++index) {
      taken_.starts.push_back(points()[index].at);
      taken_.goals.push_back(points()[index].goal.value_or(points()[index].at));
    }
    return std::move(result_);
  }

 private:
  std::vector<CrowdPoint>& points() { return result_.points; }
  [[nodiscard]] std::string name_of(std::size_t index) const { return fmt::format("{}.{}", crowd_.name, index); }

  /// Whether a place is clear of obstacles, and not on the edge of a step.
  [[nodiscard]] bool suits(const Vec3& place, const Ground* ground) const {
    const Obstacles* obstacles = surroundings_.obstacles;
    return (obstacles == nullptr || obstacles->nearest(on_ground(place)).distance > obstacles->clearance() + 0.2f) &&
           (ground == nullptr || unevenness(*ground, place, 0.25f) < 0.13f);
  }

  [[noreturn]] void refuse(const std::string& where, std::size_t placed, const Darts& darts) const {
    if (placed == 0) throw Error(where + " has nowhere to stand", "put it on the ground, clear of obstacles and edges");
    throw Error(fmt::format("{} holds only {} agents {:g} m apart", where, placed, darts.least()),
                R"(widen it, lower "count" or "spacing", or use a formation, which packs tighter)");
  }

  void throw_darts(const Surface& surface, const std::function<bool(const Vec3&)>& is_inside,
                   const std::string& where) {
    result_.bounds = surface.bounds;
    Darts darts(crowd_, surroundings_.shot, taken_.starts);
    for (int index = 0; index < crowd_.count; ++index) {
      if (index % 4096 == 0) monitor_.progress("scattering", static_cast<double>(index) / crowd_.count);
      const Chance own = chance_.of(name_of(index)).of("start");
      const auto place = darts.place([&](int tries) {
        const Vec3 drawn = surface.draw(own.of(tries));
        const bool good = is_inside(drawn) && suits(drawn, surroundings_.ground) &&
                          (!crowd_.travel || suits(drawn + *crowd_.travel, nullptr));
        return good ? std::optional(drawn) : std::nullopt;
      });
      if (!place) refuse(where, points().size(), darts);
      points().push_back({*place});
    }
  }

  void start_from(const Crowd::Polygon& area) {
    const auto is_inside = [&](const Vec3& place) {
      for (std::size_t side = 0; side < area.size(); ++side)
        if ((nearest_on_line(on_ground(area[side]), on_ground(area[(side + 1) % area.size()]), on_ground(place)) -
             on_ground(place))
                .norm() < kOnEdge)
          return false;
      return true;
    };
    throw_darts(Surface(fill_polygon(area)), is_inside, "its area");
  }

  void start_from(const MeshParts& parts) {
    const Character mesh = load_parts(parts, monitor_);
    const Ground floors(mesh);
    std::vector<Corners> triangles = triangles_of(mesh);
    std::erase_if(triangles, [](const Corners& corners) {
      return std::abs((corners[1] - corners[0]).cross(corners[2] - corners[0]).normalized().y()) < 0.8f;
    });
    if (triangles.empty())
      throw Error({parts.file}, "none of its faces is level enough to stand on", R"(check its "up" axis)");
    // The underside of a closed mesh is level too, but has no room above it.
    const auto is_floor = [&](const Vec3& place) {
      const std::vector<float> heights = floors.floors(on_ground(place), 2);
      return std::ranges::any_of(heights, [&](float height) { return std::abs(height - place.y()) < 0.01f; }) &&
             suits(place, &floors);
    };
    throw_darts(Surface(std::move(triangles)), is_floor, "its mesh");
  }

  void start_from(const Formation& formation) {
    start_from(line_up(formation, crowd_.count));
    for (const CrowdPoint& point : points())
      if (on_ground(point.at).cwiseAbs().maxCoeff() > kFurthest)
        throw Error(fmt::format("its formation reaches more than {:g} m from the origin", kFurthest),
                    R"(lower "count" or "across", or give it more rows)");
    for (std::size_t index = 0; index < points().size(); ++index)
      points()[index].at += formation.jitter * from_ground(chance_.of(name_of(index)).of("start").in_disc());
  }

  void start_from(const std::vector<CrowdPoint>& table) {
    points().assign(table.begin(),
                    crowd_.count > 0 && crowd_.count < std::ssize(table) ? table.begin() + crowd_.count : table.end());
    for (const CrowdPoint& point : table) result_.bounds.extend(point.at);
  }

  /// Everyone gets a place of their own in the goal's area, or in a disc round its point that grows as they come.
  void share_goal() {
    Darts darts(crowd_, surroundings_.shot, taken_.goals);
    const Surface area(crowd_.goal.size() > 1 ? fill_polygon(crowd_.goal) : std::vector<Corners>());
    for (std::size_t index = 0; index < points().size(); ++index) {
      CrowdPoint& point = points()[index];
      if (point.goal) continue;
      const Chance own = chance_.of(point.name).of("goal");
      point.goal = darts.place([&](int tries) {
        const float radius =
            darts.usual() * (0.8f * std::sqrt(static_cast<float>(index)) + 0.02f * static_cast<float>(tries));
        const Vec3 drawn = crowd_.goal.size() > 1
                               ? area.draw(own.of(tries))
                               : Vec3(crowd_.goal[0] + radius * from_ground(own.of(tries).in_disc()));
        return suits(drawn, surroundings_.ground) ? std::optional(drawn) : std::nullopt;
      });
      if (!point.goal) refuse("its goal", index, darts);
    }
  }

  const Crowd& crowd_;
  const Surroundings& surroundings_;
  Chance chance_;
  Taken& taken_;
  const Monitor& monitor_;
  Scattered result_;
};

}  // namespace

float unevenness(const Ground& ground, const Vec3& place, float reach) {
  const std::optional<float> middle = ground.height_near(on_ground(place), place.y());
  float most = middle ? 0 : INFINITY;
  for (int side = 0; side < 6 && middle; ++side) {
    const auto height =
        ground.height_near(on_ground(place) + reach * direction_of(static_cast<float>(side) * kPi / 3), *middle);
    most = std::max(most, height ? std::abs(*height - *middle) : INFINITY);
  }
  return most;
}

Scattered scatter(const Crowd& crowd, const Surroundings& surroundings, Chance chance, Taken& taken,
                  const Monitor& monitor) {
  return Scatterer(crowd, surroundings, chance, taken, monitor).scatter();
}

}  // namespace gambol::detail
