#pragma once

#include <array>
#include <vector>

#include "gambol/rig/root.h"

namespace gambol::detail {

/// Holds one root to another. `a` and `b` are their places in a list that the caller keeps.
struct Tie {
  enum class Kind {
    Offset,     ///< b is at `offset` from a.
    OwnOffset,  ///< The same, in a's own axes.
    Facing,     ///< a heads towards b.
  };

  Kind kind = Kind::Offset;
  int a = 0;
  int b = 0;
  Vec2 offset = Vec2::Zero();
};

/// One equation of a tie: by how much it is missed, in metres or radians, and the slopes of that against a's x, z and
/// heading and then b's.
struct TieRow {
  double miss = 0;
  std::array<double, 6> slopes{};
};

[[nodiscard]] std::vector<TieRow> tie_rows(const Tie& tie, const Root& a, const Root& b);

}  // namespace gambol::detail
