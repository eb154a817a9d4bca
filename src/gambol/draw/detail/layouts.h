#pragma once

#include <vector>

#include "gambol/draw/detail/camera_operator.h"
#include "gambol/rig/clip.h"

namespace gambol::detail {

/// What every layout draws from.
struct Sitting {
  const Stage& stage;
  const Clip* clip;  ///< Null for the rest pose.
  int width;
  int height;
  bool captions;
  const Monitor& monitor;
};

/// The camera for `draw_pose`, before its drift.
[[nodiscard]] Camera pose_camera(const Sitting& sitting, const CameraOperator& cameras);
/// Everyone at one time.
[[nodiscard]] Picture draw_pose(const Sitting& sitting, const CameraOperator& cameras, Camera camera, double time);
/// A grid of poses.
[[nodiscard]] Picture draw_sheet(const Sitting& sitting, const CameraOperator& cameras,
                                 const std::vector<double>& times);
/// At most `count` poses along the subject's path.
[[nodiscard]] Picture draw_overview(const Sitting& sitting, const CameraOperator& cameras, int count);

}  // namespace gambol::detail
