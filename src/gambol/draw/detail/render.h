#pragma once

#include <span>

#include "gambol/draw/detail/camera.h"
#include "gambol/draw/detail/model.h"
#include "gambol/draw/picture.h"

namespace gambol::detail {

/// The floor and light that surfaces are shown in.
struct Studio {
  float floor = 0;  ///< Its height.
  float grid = 1;   ///< Between its strong lines.
  float size = 1;   ///< Of one figure, which sets how far contact shadows reach.
};

/// `marks`, if given, is a picture of the camera's size that is laid on the floor, behind the figures.
[[nodiscard]] Picture render(std::span<const Surface* const> surfaces, const Camera& camera, const Studio& studio,
                             const Picture* marks = nullptr);

}  // namespace gambol::detail
