#include "gambol/shot/detail/site.h"

#include <fmt/core.h>

namespace gambol::detail {
namespace {

// Lengths are for a figure of size 1.
constexpr float kHeadroom = 1.5f;
constexpr float kShin = 0.32f;
constexpr float kChest = 1.15f;

// Against 1 for a drop or a rise that can't be stepped.
constexpr float kWallCost = 50;
constexpr float kWrongFloorCost = 1000;
constexpr float kLeavingInsideCost = 20;

/// A floor at one point, and the cheapest way to it.
struct Option {
  float height;
  float cost = 0;
  int before = -1;
  bool walled = false;
};

/// Whether the way from one floor to the next meets a face. It goes level from the higher one, and straight down.
bool is_walled(const Site& site, const Vec3& from, const Vec3& to) {
  const float top = std::max(from.y(), to.y());
  const auto at = [&](const Vec3& point, float above) {
    return from_ground(on_ground(point), top + above * site.size);
  };
  const Vec3& lower = from.y() < to.y() ? from : to;
  return site.blocks(at(from, kShin), at(to, kShin)) || site.blocks(at(from, kChest), at(to, kChest)) ||
         (top - lower.y() > kShin * site.size && site.blocks(lower + Vec3(0, 0.05f * site.size, 0), at(lower, kShin)));
}

/// As the base under a hill is, or the bottom of a solid flight of stairs.
bool is_shut_in(const Site& site, const Vec3& point) {
  const float reach = site.ground->bounds().diagonal().norm() / site.scale;
  const Vec3 eye = point + Vec3(0, kShin * site.size, 0);
  for (int way = 0; way < 8; ++way)
    if (!site.blocks(eye, eye + reach * from_ground(direction_of(0.1f + static_cast<float>(way) * kPi / 4))))
      return false;
  return true;
}

void apply(const Site& site, const FloorWish& wish, const Vec2& place, std::span<Option> options) {
  if (options.size() < 2) return;
  const Option& nearest =
      *std::ranges::min_element(options, {}, [&](const Option& one) { return std::abs(one.height - wish.height); });
  // A height of 0 may only mean that none was thought of.
  const bool doubtful = wish.height == 0 && is_shut_in(site, from_ground(place, nearest.height));
  for (Option& option : options)
    if (&option != &nearest) option.cost += doubtful ? kLeavingInsideCost : kWrongFloorCost;
}

}  // namespace

FloorBelow Site::floor() const {
  if (ground == nullptr) return [](const Vec3& /*point*/) { return std::optional(0.0f); };
  return floor_below(*ground, {from_ground(origin), Quat::Identity(), Vec3::Constant(scale)});
}

bool Site::blocks(const Vec3& from, const Vec3& to) const {
  return ground != nullptr && ground->blocks(in_shot(from), in_shot(to));
}

std::string Site::describe(const Vec3& point) const {
  const Eigen::Array3d at = (in_shot(point).cast<double>().array() * 100).round() / 100 + 0.0;
  return fmt::format("[{}, {}, {}]", at.x(), at.y(), at.z());
}

std::vector<FloorPoint> follow_floors(const Site& site, std::span<const Vec2> points,
                                      std::span<const FloorWish> wishes) {
  std::vector<FloorPoint> floors(points.size());
  if (site.ground == nullptr) return floors;
  std::vector<Option> options;
  std::vector<std::pair<std::size_t, std::size_t>> layers;  // A point with floors, and its first option.
  for (std::size_t point = 0; point < points.size(); ++point) {
    const std::size_t first = options.size();
    const Vec2& place = points[point];
    for (const float height : site.ground->floors(site.origin + site.scale * place, kHeadroom * site.size * site.scale))
      options.push_back({height / site.scale, layers.empty() ? 0 : INFINITY});
    floors[point].hole = options.size() == first;
    if (floors[point].hole) continue;
    for (std::size_t to = first; to < options.size() && !layers.empty(); ++to)
      for (std::size_t from = layers.back().second; from < first; ++from) {
        const float rise = std::abs(options[to].height - options[from].height) / site.size;
        float cost = options[from].cost + (rise < kShin ? square(rise) : 1 + std::min(rise, 10.0f));
        if (cost >= options[to].cost) continue;
        const bool walled = is_walled(site, from_ground(points[layers.back().first], options[from].height),
                                      from_ground(place, options[to].height));
        cost += walled ? kWallCost : 0;
        if (cost < options[to].cost) options[to] = {options[to].height, cost, static_cast<int>(from), walled};
      }
    for (const FloorWish& wish : wishes)
      if (wish.point == point) apply(site, wish, place, std::span(options).subspan(first));
    layers.emplace_back(point, first);
  }
  if (layers.empty()) return floors;

  const auto last = options.begin() + static_cast<std::ptrdiff_t>(layers.back().second);
  auto chosen = std::ranges::min_element(last, options.end(), {}, &Option::cost) - options.begin();
  for (std::size_t layer = layers.size(); layer-- > 0; chosen = options[chosen].before)
    floors[layers[layer].first] = {options[chosen].height, false, options[chosen].walled};
  float height = floors[layers.front().first].height;
  for (FloorPoint& floor : floors) height = floor.height = floor.hole ? height : floor.height;
  return floors;
}

}  // namespace gambol::detail
