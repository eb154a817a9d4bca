#include "gambol/correct/detail/shape_basis.h"

namespace gambol::detail {
namespace {

using Frames = std::vector<Eigen::VectorXf>;

float longest_point(const Eigen::VectorXf& frame) {
  float longest = 0;
  for (Eigen::Index at = 0; at < frame.size(); at += 3) longest = std::max(longest, frame.segment<3>(at).squaredNorm());
  return std::sqrt(longest);
}

/// From the worst frame, two power iterations come near enough to the principal component.
Eigen::VectorXf strongest_direction(const Frames& left, std::size_t worst) {
  Eigen::VectorXf direction = left[worst].normalized();
  for (int round = 0; round < 2; ++round) {
    Eigen::VectorXf sum = Eigen::VectorXf::Zero(direction.size());
    for (const Eigen::VectorXf& frame : left) sum += frame.dot(direction) * frame;
    direction = sum.normalized();
  }
  return direction;
}

/// Takes `direction` out of every frame. Many engines clamp weights, so each sign gets a shape of its own.
std::vector<WeightedShape> take_out(Frames& left, const Eigen::VectorXf& direction, float tolerance) {
  std::vector<float> amounts(left.size());
  for (std::size_t frame = 0; frame < left.size(); ++frame) amounts[frame] = left[frame].dot(direction);
  const auto [least, most] = std::ranges::minmax(amounts);
  std::vector<WeightedShape> shapes;
  for (const float full : {most, least}) {
    const bool is_lesser = std::abs(full) < std::max(most, -least);
    if (is_lesser && (least * most >= 0 || std::abs(full) * longest_point(direction) < 0.1f * tolerance)) continue;
    if (full == 0 || (!shapes.empty() && least == most)) continue;
    WeightedShape& found = shapes.emplace_back(WeightedShape{full * direction, std::vector<float>(left.size())});
    for (std::size_t frame = 0; frame < left.size(); ++frame) {
      found.weights[frame] = std::max(amounts[frame] / full, 0.0f);
      left[frame] -= found.weights[frame] * found.shape;
    }
  }
  return shapes;
}

std::vector<WeightedShape> one_for_each(const Frames& frames) {
  std::vector<WeightedShape> shapes;
  for (std::size_t frame = 0; frame < frames.size(); ++frame)
    if (!frames[frame].isZero(0))
      shapes.emplace_back(WeightedShape{frames[frame], std::vector<float>(frames.size())}).weights[frame] = 1;
  return shapes;
}

}  // namespace

std::vector<WeightedShape> find_shape_basis(const Frames& frames, float tolerance, int most, const Monitor& monitor) {
  const auto moving = std::ranges::count_if(frames, [](const Eigen::VectorXf& frame) { return !frame.isZero(0); });
  Frames left = frames;
  std::vector<WeightedShape> shapes;
  std::vector<float> errors(frames.size());
  while (moving > 0) {
    monitor.progress("Baking", static_cast<double>(shapes.size()) / most);
    std::ranges::transform(left, errors.begin(), longest_point);
    const auto worst = std::ranges::max_element(errors);
    if (*worst <= tolerance) break;
    std::vector<WeightedShape> next = take_out(left, strongest_direction(left, worst - errors.begin()), tolerance);
    const auto count = std::ssize(shapes) + std::ssize(next);
    if (count >= moving && moving <= most) return one_for_each(frames);  // No more shapes, and exact.
    if (count > most) next.resize(most - shapes.size());
    if (next.empty()) break;
    std::ranges::move(next, std::back_inserter(shapes));
  }
  return shapes;
}

}  // namespace gambol::detail
