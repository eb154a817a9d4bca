#pragma once

#include "gambol/edit/quality.h"

namespace gambol::detail {

/// Whether the feet walk or run under hips that go nowhere, as in a game's cycles. `size` is the figure's.
[[nodiscard]] inline bool is_in_place(const Footing& footing, float size) {
  return footing.planted > 0.3f * size && footing.pace < 0.5f * footing.planted && footing.support > 0.08f;
}

}  // namespace gambol::detail
