#include "gambol/shot/detail/course.h"

#include "gambol/edit/detail/deformer.h"

namespace gambol::detail {
namespace {

using Covariance = Eigen::Matrix2d;

constexpr double kExact = 9e-4;  // Square metres. Hips sway by about this much, which costs no bend.
constexpr double kLoose = 0.01;
constexpr double kFaced = 3e-3;  // Square radians.
constexpr double kFree = 4;
// Drift ahead can also be undone by choosing other clips, which is cheaper than bending.
constexpr double kFutureEase = 3;

/// After `metres` of travel, backwards if negative.
Covariance carried(const Covariance& covariance, double metres, double ease) {
  const Covariance step{{1, metres}, {0, 1}};
  const double size = std::abs(metres);
  const Covariance noise{{size * size * size / 3, metres * size / 2}, {metres * size / 2, size}};
  return step * covariance * step.transpose() + noise * ease / kBendWeight;
}

Covariance after_goal(Covariance covariance, const Goal& goal) {
  const auto measure = [&](int part, double variance) {
    const Eigen::Vector2d column = covariance.col(part);
    covariance -= column * column.transpose() / (column[part] + variance);
  };
  measure(0, goal.loose ? kLoose : kExact);
  if (goal.facing) measure(1, kFaced);
  return covariance;
}

}  // namespace

Course::Course(const Route& route) : legs_(route.goals.size() + 1) {
  const Guide& guide = route.guide;
  double swept = 0;
  for (int index = 0; index <= static_cast<int>(route.goals.back().along * kPerMetre) + 1; ++index) {
    whole_.emplace_back(guide.heading((static_cast<float>(index) + 0.5f) / kPerMetre), swept);
    swept += whole_.back().first / kPerMetre;
  }
  std::vector<int> placed;
  for (int goal = 0; goal < std::ssize(route.goals); ++goal)
    if (route.goals[goal].at) placed.push_back(goal);
  const auto place = [&](std::size_t index) -> const Goal& { return route.goals[placed[index]]; };

  const Covariance unknown = Eigen::Vector2d(1e3, kFree).asDiagonal();
  std::vector<Covariance> backward(placed.size(), after_goal(unknown, place(placed.size() - 1)));
  for (std::size_t index = placed.size() - 1; index-- > 0;)
    backward[index] = after_goal(carried(backward[index + 1], place(index).along - place(index + 1).along, kFutureEase),
                                 place(index));

  // Open legs have one sample, which leaves the drift as it is.
  const auto open_leg = [&](float along) {
    samples_.push_back({.heading = guide.heading(along), .psi_variance = 0.05f});
    const int sample = static_cast<int>(samples_.size()) - 1;
    return Leg{.first_sample = sample, .last_sample = sample};
  };
  std::fill(legs_.begin(), legs_.begin() + placed[0] + 1, open_leg(0));
  std::fill(legs_.begin() + placed.back() + 1, legs_.end(), open_leg(route.goals.back().along));

  Covariance forward = after_goal(unknown, place(0));
  for (std::size_t index = 1; index < placed.size(); ++index) {
    const float start = place(index - 1).along, length = place(index).along - start;
    const int pieces = std::max(static_cast<int>(length * kPerMetre), 1);
    const float piece = length / static_cast<float>(pieces);
    const int first = static_cast<int>(samples_.size());
    for (int sample = 0; sample <= pieces; ++sample) {
      const float along = start + piece * static_cast<float>(sample);
      const Covariance ahead = carried(backward[index], along - place(index).along, kFutureEase);
      const Covariance behind = carried(forward, along - start, 1), cost = (ahead + behind).inverse();
      const Eigen::Matrix2f left = (ahead * cost).cast<float>(), form = cost.cast<float>();
      const float curvature =
          sample < pieces && piece > 0 ? (guide.heading(along + piece) - guide.heading(along)) / piece : 0;
      samples_.push_back({guide.heading(along), curvature, heading_and_swept(along).second, left(0, 0), left(0, 1),
                          left(1, 0), left(1, 1), form(0, 0), 2 * form(0, 1), form(1, 1),
                          static_cast<float>(std::min(behind(1, 1), 0.05 + (along - start) / kBendWeight))});
    }
    forward = carried(forward, length, 1);
    const Eigen::Matrix2f arrival = forward.cast<float>();
    std::fill(
        legs_.begin() + placed[index - 1] + 1, legs_.begin() + placed[index] + 1,
        Leg{false, first, first + pieces, start, piece > 0 ? 1 / piece : 0, piece, std::max(length, 0.3f),
            arrival(0, 0), arrival(0, 1), arrival(1, 1), static_cast<float>(place(index).loose ? kLoose : kExact)});
    forward = after_goal(forward, place(index));
  }
}

}  // namespace gambol::detail
