#pragma once

#include <cstdint>

namespace gambol::detail {

/// The end of one candidate walk.
struct State {
  int frame = 0;
  int goal = 0;               ///< The next to be passed.
  std::uint16_t parent = 0;   ///< In the layer before.
  std::uint8_t settling = 0;  ///< Frames that must still be played before a transition.
  std::uint8_t kind = 0;
  float along = 0;    ///< On the guide.
  float drift = 0;    ///< To the left of the guide, unbent.
  float heading = 0;  ///< Unbent.
  float height = 0;   ///< Of what it stands on.
  float cost = 0;
  float rank = 0;  ///< The cost, and an estimate of what is to come.
};

}  // namespace gambol::detail
