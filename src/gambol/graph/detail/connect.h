#pragma once

#include "gambol/graph/detail/candidates.h"

namespace gambol::detail {

/// The frames of the largest strongly connected component. A transition leads to the frame on which it has settled.
[[nodiscard]] std::vector<bool> largest_component(const Library& library, std::span<const Transition> transitions);

/// The chosen transitions and the spare ones that bring stranded frames back, less all outside the largest component.
/// They are sorted by `from`.
[[nodiscard]] std::vector<Transition> connect(const Library& library, Candidates candidates);

}  // namespace gambol::detail
