#pragma once

#include "gambol/graph/detail/candidates.h"

namespace gambol::detail {

/// The frames on which a walk can be with its last transition settled.
struct Nodes {
  std::vector<bool> level;  ///< Those that it can reach on a level floor. All false if no such motion loops.
  std::vector<bool> all;
};

/// The largest strongly connected component of level motion, and the component of all motion that holds it. To each
/// are added the ways to labels that can be reached but not left, such as a fall.
[[nodiscard]] Nodes find_nodes(const Library& library, std::span<const Transition> transitions);

/// The chosen transitions and the spare ones that bring stranded frames back, less all that don't join nodes.
/// They are sorted by `from`.
[[nodiscard]] std::vector<Transition> connect(const Library& library, Candidates candidates);

}  // namespace gambol::detail
