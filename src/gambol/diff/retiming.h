#pragma once

#include <optional>

#include "gambol/core/monitor.h"
#include "gambol/diff/curve_difference.h"
#include "gambol/diff/pairing.h"

namespace gambol {

/// How a clip was shifted or retimed, or nothing if frame against frame explains the later revision as well.
/// The map has few knots where keys were moved, stretched or trimmed, and as many as it needs where the clip was
/// sampled again along a curve. `from` and `to` bound the part of the later clip that the earlier one also has.
/// Joints may be edited as well: pass the result to `differing_spans` to find them. Time and memory are linear.
[[nodiscard]] std::optional<Alignment> find_retiming(const Character& before, const Clip& clip_before,
                                                     const Character& after, const Clip& clip_after,
                                                     const Pairing& joints, const Tolerances& tolerances = {},
                                                     const Monitor& monitor = {});

}  // namespace gambol
