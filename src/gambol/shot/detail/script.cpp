#include "gambol/shot/detail/script.h"

#include "gambol/shot/detail/plane.h"
#include "gambol/shot/detail/route.h"

namespace gambol::detail {

void Script::add(Constraint constraint, double time, int link, const Vec2& alone) {
  const std::size_t at = std::ranges::find_if(times, [&](double other) { return other > time + 1e-6; }) - times.begin();
  auto* curve = at < times.size() ? std::get_if<CurveRule>(&agent.constraints[at].rule) : nullptr;
  if (const Vec3* place = place_in(constraint); curve != nullptr && place != nullptr) {
    std::vector<Vec3>& points = curve->points;
    const auto away = [&](std::size_t side) {
      return (nearest_on_line(on_ground(points[side]), on_ground(points[side + 1]), alone) - alone).norm();
    };
    std::size_t side = 0;
    for (std::size_t other = 1; other + 1 < points.size(); ++other) side = away(other) < away(side) ? other : side;
    // The points round the new place would only make the path kink.
    const auto is_near = [&](const Vec3& point) {
      return (on_ground(point) - alone).norm() < 1 + (on_ground(*place) - alone).norm();
    };
    CurveRule first{{points.begin(), points.begin() + side + 1}, time};
    first.points.erase(std::remove_if(first.points.begin() + 1, first.points.end(), is_near), first.points.end());
    first.points.push_back(*place);
    points.erase(points.begin(), points.begin() + side + 1);
    points.erase(std::remove_if(points.begin(), points.end() - 1, is_near), points.end() - 1);
    points.insert(points.begin(), *place);
    constraint.rule = std::move(first);
  }
  agent.constraints.insert(agent.constraints.begin() + at, std::move(constraint));
  times.insert(times.begin() + at, time);
  own.insert(own.begin() + at, -1);
  links.insert(links.begin() + at, link);
}

float Script::height(double time) const {
  std::optional<float> found;
  for (std::size_t index = 0; index < times.size() && (!found || times[index] <= time); ++index)
    if (const Vec3* place = place_in(agent.constraints[index])) found = place->y();
  return found.value_or(0);
}

}  // namespace gambol::detail
