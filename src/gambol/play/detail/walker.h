#pragma once

#include <array>
#include <optional>
#include <vector>

#include "gambol/play/clip_animation.h"
#include "gambol/rig/body.h"

namespace gambol::detail {

/// A stretch of a clip, and the joints by which its travel and steps are read.
struct Walker {
  const Skeleton& skeleton;
  const Clip& clip;
  double from = 0;
  double to = 0;
  std::optional<Body> body;
  int root = -1;  ///< Carries the travel.
  std::optional<std::array<int, 2>> feet;
  Pose rest_world;

  /// The way that the root faces in a local pose.
  [[nodiscard]] float heading(std::span<const Transform> pose) const;
  /// The measure by which a distance is large or small: the length of a leg.
  [[nodiscard]] float size() const;
};

[[nodiscard]] Walker find_walker(const Skeleton& skeleton, const Clip& clip, const ClipOptions& options);

[[nodiscard]] std::vector<Marker> find_footfalls(const Walker& walker);

/// Moves the root's travel from its curves in `animation` to a root track.
void extract_root_motion(const Walker& walker, RootMotion mode, const std::string& node, Animation& animation);

}  // namespace gambol::detail
