#pragma once

#include <span>
#include <vector>

#include "gambol/core/math.h"

namespace gambol::detail {

/// How a region differs from its rest shape, as strains and angles. The distance between two looks is their unlikeness.
using Look = Eigen::VectorXf;

/// Measures looks. The region is cut into cells, whose centres average away noise and uneven meshing. Between each cell
/// and its nearest, it takes the distance, and the signed angle out of the cell's plane, which tells a fold from its
/// opposite. No rotation or translation changes them.
class Likeness {
 public:
  /// Places in which `reference` differs from `rest` count most, and so do those near `focus`, if any is given.
  Likeness(std::span<const int> region, std::span<const Vec3> rest, std::span<const Vec3> reference,
           std::span<const int> focus = {});

  [[nodiscard]] Eigen::Index size() const { return rest_look_.size(); }
  /// `look` has `size()` entries. `scale` is how many times larger than the rest shape `shape` is. Allocates nothing.
  void measure(std::span<const Vec3> shape, float scale, Look& look);
  [[nodiscard]] Look look_of(std::span<const Vec3> shape);

 private:
  struct Pair {
    int other;
    float per_length;  ///< At rest.
    Vec2 in_plane;     ///< The share of this pair in each of the cell's two tangents.
    float weight = 1;
  };

  void cut_into_cells(std::span<const int> region, std::span<const Vec3> rest);
  void pair_cells();
  void weigh_pairs(std::span<const Vec3> rest, std::span<const Vec3> reference, std::span<const int> focus);
  void find_centres(std::span<const Vec3> shape);

  std::vector<int> members_;    ///< Cell by cell.
  std::vector<int> cell_ends_;  ///< In members_.
  std::vector<Pair> pairs_;     ///< `pairs_per_cell_` for each cell.
  std::size_t pairs_per_cell_ = 0;
  std::vector<Vec3> centres_;  ///< Relative to the first member, which keeps digits far from the origin.
  Look rest_look_;
};

}  // namespace gambol::detail
