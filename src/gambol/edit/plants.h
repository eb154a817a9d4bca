#pragma once

#include <span>

#include "gambol/edit/feet.h"

namespace gambol {

/// The frames for which one foot stays down.
struct Plant {
  int side = 0;
  int first = 0;
  int last = 0;     ///< One past its end.
  int settled = 0;  ///< A frame on which the foot is as flat as it gets.
  /// Whether the body stands on it. A held kick is still too, and so are the feet of someone who lies down.
  bool bears = false;

  /// Half way between the ankle and the toe, once settled.
  [[nodiscard]] Vec3 centre(const FootPaths& feet) const {
    return (feet.points[ankle_point(side)][settled] + feet.points[toe_point(side)][settled]) / 2;
  }
  /// The height of what the foot rests on.
  [[nodiscard]] float level(const FootPaths& feet, const SoleHeights& soles) const {
    return std::min(feet.points[ankle_point(side)][settled].y() - soles.ankle,
                    feet.points[toe_point(side)][settled].y() - soles.toe);
  }
};

/// In order of their first frames.
[[nodiscard]] std::vector<Plant> find_plants(const FootPaths& feet, std::span<const Planted> contacts);

/// The height of what a motion stands on, as a smooth curve with a value for each frame. It is 0 where the toes are
/// planted at about `toe_height`, and empty for a motion that keeps to one floor.
[[nodiscard]] std::vector<float> find_support(const FootPaths& feet, std::span<const Planted> contacts,
                                              float toe_height);

}  // namespace gambol
