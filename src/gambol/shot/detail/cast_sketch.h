#pragma once

#include "gambol/shot/cast.h"

namespace gambol::detail {

/// What `Cast::pack` would play, for a display that cannot wait for it.
struct CastSketch {
  CastSketch(const Cast& cast, const AgentTake& take, double fps, const Ground* ground, float size);

  std::shared_ptr<const Motion> motion;  ///< Its clips, labels and path. Its feet are not locked.
  Frames poses;                          ///< Every frame, with the feet locked.
};

}  // namespace gambol::detail
