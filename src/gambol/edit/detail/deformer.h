#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gambol/edit/detail/tie.h"
#include "gambol/edit/root_path.h"

namespace gambol::detail {

/// What bending a path costs against stretching it, in square metres.
inline constexpr float kBendWeight = 0.25f;

/// Holds one frame of a path to a place.
struct PlaceAnchor {
  int frame = 0;
  Vec2 position = Vec2::Zero();
  /// If set, the frame is not pinned but drawn towards the line through `position` with this heading, at a cost of
  /// `pull` times its squared distance.
  std::optional<float> line;
  float pull = 0;
};

struct HeadingAnchor {
  int frame = 0;
  float heading = 0;
};

struct Deformation {
  RootPath path;
  std::vector<float> bend;     ///< Per frame: the turn added in reaching it.
  std::vector<float> stretch;  ///< Per frame: 0.1 where the step to it is a tenth longer.
  std::vector<float> slide;    ///< Per frame: metres by which it was simply shifted, where there were no steps to edit.
  float energy = 0;
};

/// The as-rigid-as-possible edit of `path` that meets every anchor, after Kim, Hyun, Kim and Lee, "Synchronized
/// Multi-Character Motion Editing" (2009). Each step is turned and stretched; the energy weighs both by the step's
/// length, so a standing figure neither spins nor drifts. `stiffness` is empty, or multiplies it frame by frame.
/// Place anchors are in order of frame, one to a frame. Time is linear in frames and anchors.
[[nodiscard]] Deformation deform_path(const RootPath& path, std::span<const PlaceAnchor> places,
                                      std::span<const HeadingAnchor> headings = {},
                                      std::span<const float> stiffness = {});

/// What deform_path takes for one path.
struct PathEdit {
  RootPath path;
  std::vector<PlaceAnchor> places;
  std::vector<HeadingAnchor> headings;
  std::vector<float> stiffness;
};

/// A frame of one of several paths, which must have a place anchor. To leave it free, give that a line and no pull.
struct PathSpot {
  int path = 0;
  int frame = 0;
  float sway = 0;  ///< Added to the path's heading there.
};

/// Edits several paths in one system, in which `ties` hold between `spots`. Returns where the spots then are.
[[nodiscard]] std::vector<Root> deform_together(std::span<const PathEdit> paths, std::span<const PathSpot> spots,
                                                std::span<const Tie> ties);

}  // namespace gambol::detail
