#pragma once

#include <string>

#include "gambol/puppet/rig.h"
#include "gambol/puppet/take.h"
#include "gambol/rig/character.h"

namespace gambol::puppet {

enum class View {
  Auto,   ///< From the side if the motion travels or strides, else from the front.
  Front,  ///< The performer faces us.
  Side,   ///< The performer faces along the page.
};

enum class Facing { Auto, Left, Right };

struct MocapOptions {
  View view = View::Auto;
  Facing facing = Facing::Auto;  ///< Which way along the page, from the side. By default the way that the feet point.
  bool travel = true;            ///< Whether the figure crosses the canvas, or moves on the spot.
  double duration = 0;           ///< Seconds, for which the clip is cut or repeated. 0 plays it once.
  int figure = 0;                ///< Which one, in a scene of several.
};

/// Whether the handles have the names that `mocap_layer` needs: those of the hips, the neck and both legs.
[[nodiscard]] bool has_human_skeleton(const Handles& handles);

/// A clip of any two-legged skeleton as a layer that starts at 0, with the figure where it was drawn. The ground is
/// the line under the drawing's feet. A rig or a skeleton that is not human is an error.
[[nodiscard]] Layer mocap_layer(const Rig& rig, const Skeleton& skeleton, const Clip& clip,
                                const MocapOptions& options = {});

}  // namespace gambol::puppet
