#include "gambol/correct/detail/weight_function.h"

namespace gambol::detail {
namespace {

/// The radius over which a multiquadric is rounded, as a share of the way to the nearest other reference.
constexpr double kBluntness = 0.8;
/// The weight fades as the sine of the angle between a look and the references' span goes from one to the other.
constexpr float kFamiliar = 0.5f, kStrange = 0.9f;
/// How much more a look may stray once it has passed its own reference.
constexpr float kLeniency = 3;
/// A look that goes this share of the way from rest, away from its own reference, has no weight.
constexpr float kOpposite = 0.2f;
/// How far a weight may go below 0 or above 1.
constexpr float kOvershoot = 0.3f;
/// A look is between references if it is nearer to a line between two than this share of its distance from rest.
constexpr float kBetween = 0.55f;
/// So that rounding never moves the rest shape.
constexpr float kDeadZone = 5e-4f;

double squared_distance(const std::vector<double>& a, const std::vector<double>& b) {
  double sum = 0;
  for (std::size_t axis = 0; axis < a.size(); ++axis) sum += square(a[axis] - b[axis]);
  return sum;
}

/// Gauss-Jordan elimination with row pivots on a few rows, whose last column is the right side.
std::vector<double> solve(std::vector<std::vector<double>> rows) {
  const std::size_t size = rows.size();
  for (std::size_t column = 0; column < size; ++column) {
    std::swap(rows[column], *std::ranges::max_element(rows | std::views::drop(column), {},
                                                      [&](const auto& row) { return std::abs(row[column]); }));
    if (rows[column][column] == 0) return std::vector<double>(size);
    for (std::size_t row = 0; row < size; ++row) {
      const double factor = row == column ? 0 : rows[row][column] / rows[column][column];
      for (std::size_t entry = column; entry <= size; ++entry) rows[row][entry] -= factor * rows[column][entry];
    }
  }
  std::vector<double> solution(size);
  for (std::size_t row = 0; row < size; ++row) solution[row] = rows[row][size] / rows[row][row];
  return solution;
}

/// Unchanged from 0 to 1, and level beyond, with no corner.
float bounded(float weight) {
  const float inside = std::clamp(weight, 0.0f, 1.0f);
  return inside + kOvershoot * std::tanh((weight - inside) / kOvershoot);
}

}  // namespace

WeightFunction::WeightFunction(const Look& own) : looks_{Look::Zero(own.size()), own}, weights_{0, 1} { fit(); }

bool WeightFunction::add(const Look& look, float weight) {
  const float least = kSameLook * std::max(looks_[1].norm(), look.norm());
  if (std::ranges::any_of(looks_, [&](const Look& known) { return !((known - look).norm() > least); })) return false;
  looks_.push_back(look);
  weights_.push_back(weight);
  fit();
  return true;
}

void WeightFunction::fit() {
  Look novel = looks_.back();
  for (int pass = 0; pass < 2; ++pass)  // The second mends the first one's rounding.
    for (const Look& axis : axes_) novel -= axis.dot(novel) * axis;
  if (novel.norm() > 1e-4f * looks_.back().norm()) axes_.emplace_back(novel.normalized());

  const std::size_t count = looks_.size();
  place_.resize(axes_.size());
  places_.assign(count, place_);
  for (std::size_t index = 0; index < count; ++index)
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) places_[index][axis] = axes_[axis].dot(looks_[index]);
  bluntness_.assign(count, std::numeric_limits<double>::max());
  for (std::size_t a = 0; a < count; ++a)
    for (std::size_t b = 0; b < count; ++b)
      if (a != b)
        bluntness_[a] = std::min(bluntness_[a], square(kBluntness) * squared_distance(places_[a], places_[b]));

  // The coefficients sum to 0, so the function levels off beyond the references.
  std::vector rows(count + 1, std::vector<double>(count + 2));
  for (std::size_t row = 0; row < count; ++row) {
    for (std::size_t column = 0; column < count; ++column)
      rows[row][column] = std::sqrt(squared_distance(places_[row], places_[column]) + bluntness_[column]);
    rows[row][count] = rows[count][row] = 1;
    rows[row][count + 1] = weights_[row];
  }
  coefficients_ = solve(std::move(rows));
}

float WeightFunction::operator()(const Look& look) {
  double known = 0;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    place_[axis] = axes_[axis].dot(look);
    known += square(place_[axis]);
  }
  double sum = coefficients_.back();
  for (std::size_t index = 0; index < places_.size(); ++index)
    sum += coefficients_[index] * std::sqrt(squared_distance(place_, places_[index]) + bluntness_[index]);
  const double novel = std::max(look.squaredNorm() - known, 0.0);
  // A look that holds all of its own reference and more is that bend carried further, and is forgiven more.
  const auto own_share = static_cast<float>(place_.empty() ? 0 : place_[0] / places_[1][0]);
  const double familiar = known * (1 + kLeniency * smoothstep(2 * own_share - 1.2f));
  const auto strangeness = static_cast<float>(std::sqrt(novel / (novel + familiar)));
  const float recognised = smoothstep((kStrange - strangeness) / (kStrange - kFamiliar));
  // On the far side of rest the function dips below 0, but a fold the other way must not get the fix inside out.
  const float weight = bounded(static_cast<float>(sum)) * recognised * smoothstep(1 + own_share / kOpposite);
  if (!(std::abs(weight) > kDeadZone)) return 0;
  return std::abs(weight) < 2 * kDeadZone ? 2 * (weight - std::copysign(kDeadZone, weight)) : weight;
}

bool WeightFunction::is_between_references(const Look& look) const {
  float least = look.norm();
  for (std::size_t a = 0; a < looks_.size(); ++a)
    for (std::size_t b = 0; b < a; ++b) {
      const Look way = looks_[a] - looks_[b];
      const float along = std::clamp(way.dot(look - looks_[b]) / std::max(way.squaredNorm(), 1e-20f), 0.0f, 1.0f);
      least = std::min(least, (looks_[b] + along * way - look).norm());
    }
  return least < kBetween * look.norm();
}

float WeightFunction::novelty_of(Look look) const {
  for (const Look& axis : axes_) look -= axis.dot(look) * axis;
  return look.norm();
}

}  // namespace gambol::detail
