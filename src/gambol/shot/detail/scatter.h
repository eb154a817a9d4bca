#pragma once

#include "gambol/shot/detail/chance.h"
#include "gambol/shot/shot.h"

namespace gambol {
class Ground;
}

namespace gambol::detail {

class Obstacles;

/// What a crowd is scattered in.
struct Surroundings {
  const Shot& shot;
  const Ground* ground = nullptr;
  const Obstacles* obstacles = nullptr;
};

struct Scattered {
  /// Each has its name, the height of its floor, and its goal if the crowd has one or travels.
  std::vector<CrowdPoint> points;
  Eigen::AlignedBox3f bounds;  ///< Of where they may start, which does not depend on chance.
};

/// The places of earlier crowds. Only a shot whose agents avoid each other keeps any.
struct Taken {
  std::vector<Vec3> starts, goals;
};

/// Each agent's place depends only on `chance` and on the agents before it, so raising the count moves no one.
[[nodiscard]] Scattered scatter(const Crowd& crowd, const Surroundings& surroundings, Chance chance, Taken& taken,
                                const Monitor& monitor);

/// How far the floor within `reach` of a place is from level with it, in metres. Infinite where it ends.
[[nodiscard]] float unevenness(const Ground& ground, const Vec3& place, float reach);

}  // namespace gambol::detail
