#include "gambol/shot/detail/waypoints.h"

namespace gambol::detail {

void insert_in_order(Route& route, Goal goal, float usual_speed) {
  std::vector<Goal>& goals = route.goals;
  const auto is_later = [&](const Goal& other) { return other.at && other.along > goal.along; };
  auto place = std::ranges::find_if(goals, is_later);
  if (place == goals.end())
    place = std::prev(
        std::ranges::find_if(goals.rbegin(), goals.rend(), [](const Goal& one) { return one.at.has_value(); }).base());
  const Goal start{.time = 0.0};
  const Goal *before = &start, *after = nullptr;
  for (const Goal& other : goals) {
    if (!other.at || !other.time) continue;
    if (!is_later(other)) before = &other;
    if (is_later(other) && after == nullptr) after = &other;
  }
  const double moving =
      after != nullptr ? *after->time - *before->time - route.standing_time(*before->time, *after->time) : 0;
  const double seconds =
      (goal.along - before->along) * (after != nullptr ? moving / (after->along - before->along) : 1 / usual_speed);
  double time = *before->time + seconds;
  for (std::size_t round = 0; round < 4 * route.spans.size(); ++round)
    time = *before->time + seconds + route.standing_time(*before->time, time + 1);
  goal.constraint = place->constraint;
  while (place != goals.begin() && !std::prev(place)->at && std::prev(place)->time.value_or(0) > time) --place;
  goals.insert(place, goal);
}

void divide_long_legs(Route& route, float usual_speed) {
  constexpr float kShortestLeg = 30;  // Metres.
  std::vector<float> places;
  for (const Goal& goal : route.goals)
    if (goal.at) places.push_back(goal.along);
  for (std::size_t leg = 1; leg < places.size(); ++leg) {
    const int pieces = static_cast<int>((places[leg] - places[leg - 1]) / kShortestLeg);
    for (int piece = 1; piece < pieces; ++piece) {
      const float along =
          std::lerp(places[leg - 1], places[leg], static_cast<float>(piece) / static_cast<float>(pieces));
      insert_in_order(route, {.at = route.guide.position(along), .loose = true, .along = along, .of_ground = true},
                      usual_speed);
    }
  }
}

}  // namespace gambol::detail
