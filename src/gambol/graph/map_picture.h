#pragma once

#include "gambol/draw/picture.h"
#include "gambol/graph/motion_graph.h"

namespace gambol {

/// The transition map: a row and a column per frame, white where two frames are alike. Blue dots are the graph's
/// transitions, from row to column, and red ones further good minima. Strips along the edges show labels and what was
/// dropped. A library of more than `side` frames has several to a pixel.
[[nodiscard]] Picture draw_transition_map(const MotionGraph& graph, int side = 1600);

}  // namespace gambol
