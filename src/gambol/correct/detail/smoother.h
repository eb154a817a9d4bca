#pragma once

#include <span>
#include <vector>

#include "gambol/correct/detail/welded_mesh.h"

namespace gambol::detail {

/// Laplacian smoothing of part of a mesh by a distance, however fine the mesh is. It is one implicit step, factored
/// once, so its cost does not grow with the distance as that of repeated passes does.
class Smoother {
 public:
  /// `domain` rises. Detail that is smaller than `distance` is smoothed away.
  Smoother(const WeldedMesh& mesh, std::span<const int> domain, std::span<const Vec3> rest, float distance);

  /// Where the smoothed copy keeps the domain's point at `place`.
  [[nodiscard]] int slot_of(int place) const { return slots_[place]; }
  /// The smoothed copy of `shape`, by slot, relative to an arbitrary origin. It lasts until the next call.
  [[nodiscard]] std::span<const Vec4> operator()(std::span<const Vec3> shape);

 private:
  struct Row {
    int point;
    int origin;  ///< A point of the same loose piece.
    int end;     ///< Of its column in entries_.
    float mass;
    float per_pivot;
  };
  struct Entry {
    int row;
    float value;
  };

  std::vector<int> slots_;
  std::vector<Row> rows_;
  std::vector<Entry> entries_;  ///< The strict lower triangle of the factor, by column.
  std::vector<Vec4> given_;
  std::vector<Vec4> values_;
};

}  // namespace gambol::detail
