#pragma once

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "gambol/core/error.h"
#include "gambol/rig/body.h"

namespace gambol {

/// The names of a figure's parts, for skeletons in which `find_body` can't tell them. An empty name is left to it.
struct BodyNames {
  std::string hips;
  std::string head;
  std::array<std::vector<std::string>, 2> legs;  ///< Left, right: hip, knee, ankle and perhaps toe.
  std::array<std::vector<std::string>, 2> arms;  ///< Left, right: perhaps collar, then shoulder, elbow and wrist.
};

/// What retargeting is told about a target skeleton, over what it finds by itself.
struct JointMap {
  BodyNames body;
  /// A target joint and the source joint that it follows. With an empty source it keeps its rest rotation.
  std::vector<std::pair<std::string, std::string>> joints;
  /// The source's parts, for a caller that has yet to make its Figure.
  BodyNames source_body;
  FilePosition origin;  ///< For errors.
};

/// The figure with these parts, and the rest as `find_body` finds them. Parts that don't form one are an error.
[[nodiscard]] Body require_body(const Skeleton& skeleton, const BodyNames& names);

/// The joint with this name, with or without its namespace. A missing one is an error that names the nearest.
[[nodiscard]] int require_joint(const Skeleton& skeleton, std::string_view name);

}  // namespace gambol
