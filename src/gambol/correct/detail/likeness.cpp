#include "gambol/correct/detail/likeness.h"

#include "gambol/correct/detail/geometry.h"
#include "gambol/correct/detail/point_tree.h"
#include "gambol/correct/detail/welded_mesh.h"
#include "gambol/edit/detail/signal.h"

namespace gambol::detail {
namespace {

constexpr std::size_t kMostCells = 48;
constexpr std::size_t kMostPairs = 8;
/// The weight of a place that the reference leaves as at rest, beside one that it deforms most.
constexpr float kIdleWeight = 0.25f;
/// The weight of a place far from what was sculpted.
constexpr float kDistantWeight = 0.3f;

}  // namespace

Likeness::Likeness(std::span<const int> region, std::span<const Vec3> rest, std::span<const Vec3> reference,
                   std::span<const int> focus) {
  cut_into_cells(region, rest);
  find_centres(rest);
  pair_cells();
  rest_look_ = Look::Zero(2 * std::ssize(pairs_));
  rest_look_ = look_of(rest);
  weigh_pairs(rest, reference, focus);
}

/// Each seed is the point farthest from those before it.
void Likeness::cut_into_cells(std::span<const int> region, std::span<const Vec3> rest) {
  std::vector<float> gaps(region.size(), std::numeric_limits<float>::max());
  std::vector<std::size_t> cell_of(region.size());
  std::size_t cells = 0;
  const float least_gap = square(0.02f * radius_of(region, rest));
  for (std::size_t seed = 0; cells < kMostCells && gaps[seed] > least_gap; ++cells) {
    for (std::size_t place = 0; place < region.size(); ++place)
      if (const float gap = (rest[region[place]] - rest[region[seed]]).squaredNorm(); gap < gaps[place]) {
        gaps[place] = gap;
        cell_of[place] = cells;
      }
    seed = std::ranges::max_element(gaps) - gaps.begin();
  }
  for (std::size_t cell = 0; cell < cells; ++cell) {
    for (std::size_t place = 0; place < region.size(); ++place)
      if (cell_of[place] == cell) members_.push_back(region[place]);
    cell_ends_.push_back(static_cast<int>(members_.size()));
  }
  centres_.resize(cells);
}

void Likeness::pair_cells() {
  pairs_per_cell_ = std::min(kMostPairs, centres_.size() - 1);
  const PointTree tree(centres_);
  for (const Vec3& centre : centres_) {
    const auto near = tree.nearest(centre, pairs_per_cell_ + 1);  // The first is the cell itself.
    const float shortest = std::max(0.3f * near.back().distance, 1e-20f);
    Mat3 scatter = Mat3::Zero();
    for (const auto& [other, distance] : near | std::views::drop(1)) {
      const Pair& pair = pairs_.emplace_back(Pair{other, 1 / std::max(distance, shortest), Vec2::Zero()});
      const Vec3 way = (centres_[other] - centre) * pair.per_length;
      scatter += way * way.transpose();
    }
    const auto plane = widest_plane(scatter);
    for (Pair& pair : std::span(pairs_).last(pairs_per_cell_))
      pair.in_plane =
          plane * (centres_[pair.other] - centre) * (2 * pair.per_length / static_cast<float>(pairs_per_cell_));
  }
}

void Likeness::weigh_pairs(std::span<const Vec3> rest, std::span<const Vec3> reference, std::span<const int> focus) {
  if (pairs_.empty()) return;
  const Look own = look_of(reference);
  const auto per_cell = static_cast<Eigen::Index>(2 * pairs_per_cell_);
  std::vector<float> weights(centres_.size());
  for (int cell = 0; cell < std::ssize(weights); ++cell) weights[cell] = own.segment(cell * per_cell, per_cell).norm();
  const float busiest = std::max(percentile(weights, 0.9f), 1e-6f);
  for (float& weight : weights) weight = std::lerp(kIdleWeight, 1.0f, std::min(weight / busiest, 1.0f));
  if (!focus.empty()) {
    find_centres(rest);
    const PointTree tree(positions_of(focus, rest));
    const float reach = std::max(radius_of(members_, rest) / 2, 1e-20f);
    for (std::size_t cell = 0; cell < weights.size(); ++cell) {
      const float away = tree.nearest(centres_[cell] + rest[members_[0]], 1)[0].distance;
      weights[cell] *= std::lerp(1.0f, kDistantWeight, smoothstep(away / reach));
    }
  }
  float total = 0;
  for (std::size_t index = 0; index < pairs_.size(); ++index) {
    pairs_[index].weight = std::min(weights[index / pairs_per_cell_], weights[pairs_[index].other]);
    total += square(pairs_[index].weight);
  }
  for (Pair& pair : pairs_) pair.weight /= std::sqrt(total);  // A look's length is then a typical strain or angle.
}

void Likeness::find_centres(std::span<const Vec3> shape) {
  const Vec3& origin = shape[members_[0]];
  int member = 0;
  for (std::size_t cell = 0; cell < centres_.size(); ++cell) {
    const auto count = static_cast<float>(cell_ends_[cell] - member);
    Vec3 sum = Vec3::Zero();
    for (; member < cell_ends_[cell]; ++member) sum += shape[members_[member]] - origin;
    centres_[cell] = sum / count;
  }
}

void Likeness::measure(std::span<const Vec3> shape, float scale, Look& look) {
  constexpr float kSoftness = 0.1f;  // Lets an angle go to 0, and not jump, as a plane collapses to a line.
  find_centres(shape);
  std::array<Vec3, kMostPairs> ways;
  Eigen::Index entry = 0;
  for (std::size_t cell = 0; cell < centres_.size(); ++cell) {
    const auto pairs = std::span(pairs_).subspan(cell * pairs_per_cell_, pairs_per_cell_);
    Vec3 along = Vec3::Zero(), across = Vec3::Zero();
    for (std::size_t index = 0; index < pairs.size(); ++index) {
      ways[index] = (centres_[pairs[index].other] - centres_[cell]) * (pairs[index].per_length / scale);
      along += pairs[index].in_plane.x() * ways[index];
      across += pairs[index].in_plane.y() * ways[index];
    }
    Vec3 normal = along.cross(across);
    normal /= std::sqrt(normal.squaredNorm() + kSoftness);
    for (std::size_t index = 0; index < pairs.size(); ++index, entry += 2) {
      const float stretch = std::sqrt(ways[index].squaredNorm() + kSoftness);
      look[entry] = pairs[index].weight * (stretch - rest_look_[entry]);
      look[entry + 1] = pairs[index].weight * (normal.dot(ways[index]) / stretch - rest_look_[entry + 1]);
    }
  }
}

Look Likeness::look_of(std::span<const Vec3> shape) {
  Look look(size());
  measure(shape, 1, look);
  return look;
}

}  // namespace gambol::detail
