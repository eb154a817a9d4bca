#pragma once

#include "gambol/play/take.h"
#include "gambol/shot/detail/route.h"
#include "gambol/shot/detail/scatter.h"

namespace gambol::detail {

class Assets;

/// One agent of a shot, whether it is listed or comes from a crowd.
struct Member {
  Agent agent;          ///< With its library, character and size settled. It has no constraints if it shares a motion.
  int crowd = -1;       ///< In Shot::crowds.
  bool listed = false;  ///< Whether the shot names it under "agents".
  int shared = -1;      ///< In Roster::shared.
  Placement placement;  ///< Of a shared motion. Otherwise only its height counts, for a crowd with no ground.
  float start = 0;      ///< Seconds into a shared motion.
  float duration = INFINITY;
  bool may_wait = false;  ///< Whether nothing that the user wrote ties it to a time.
};

/// Everyone in a shot.
struct Roster {
  std::vector<Member> members;  ///< The listed agents, and then each crowd's.
  std::vector<Agent> shared;    ///< Motions on the spot, at the origin and facing +Z.
};

[[nodiscard]] Roster make_roster(const Shot& shot, const Assets& assets, const Monitor& monitor);

}  // namespace gambol::detail
