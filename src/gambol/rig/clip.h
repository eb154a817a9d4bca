#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gambol/rig/curve.h"
#include "gambol/rig/skeleton.h"

namespace gambol {

/// What a clip does to one joint. An empty curve leaves the rest value.
struct Track {
  Curve<Vec3> translation;
  Curve<Quat> rotation;
  Curve<Vec3> scale;
  Curve<Weights> weights;  ///< Of the morph targets of the meshes that this joint holds.

  [[nodiscard]] bool empty() const {
    return translation.empty() && rotation.empty() && scale.empty() && weights.empty();
  }
};

/// A named stretch of a clip, in seconds on the clip's time line.
struct Label {
  std::string name;
  double from = 0;
  double to = 0;
  std::optional<double> peak;  ///< The action's key moment; found from the motion if not given.
};

/// A stretch in which a joint is planted on the ground.
struct Contact {
  int joint = 0;
  double from = 0;
  double to = 0;
};

/// Animation of one skeleton, on the time line of the file that it came from.
struct Clip {
  std::string name;
  double fps = 30;            ///< The rate at which it was made. Keys need not lie on its frames.
  std::vector<Track> tracks;  ///< By joint. Joints past the last track stay at rest.
  std::vector<Label> labels;
  std::vector<Contact> contacts;

  /// The times of the first and last key; 0 without keys.
  [[nodiscard]] double start() const;
  [[nodiscard]] double end() const;
  [[nodiscard]] double duration() const { return end() - start(); }
};

/// The local transform of every joint at `time`.
void sample_pose(const Skeleton& skeleton, const Clip& clip, double time, std::span<Transform> pose);
[[nodiscard]] Pose sample_pose(const Skeleton& skeleton, const Clip& clip, double time);

}  // namespace gambol
