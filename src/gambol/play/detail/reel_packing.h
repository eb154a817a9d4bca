#pragma once

// A reel's poses lie on a grid of whole numbers, so that they are the same before and after they are stored.

#include "gambol/play/motion.h"

namespace gambol::detail {

/// Numbers to a frame: the hips' translation, and each joint's turn from the role's base pose.
[[nodiscard]] inline std::size_t reel_columns(const Role& role) { return 3 * (1 + role.base.size()); }

/// For a pose that is on the grid.
void to_grid(const Role& role, float grain, std::span<const Transform> pose, std::span<std::int32_t> numbers);
void from_grid(const Role& role, float grain, std::span<const std::int32_t> numbers, std::span<Transform> pose);

/// Moves all of a whole clip's poses onto the grid, and gives it its rows, grain and key.
void finish_reel(const Role& role, Reel& reel);

}  // namespace gambol::detail
