#pragma once

#include "gambol/edit/detail/tie.h"
#include "gambol/shot/detail/actor.h"

namespace gambol::detail {

/// One actor on one frame on which a relation holds.
struct Spot {
  int actor = 0;
  int frame = 0;
  int link = 0;         ///< One that holds there.
  bool pinned = false;  ///< Whether the search knows of it. Those between the pins of a span only steer the deformer.
  bool turned = false;  ///< Whether its heading matters.
  Root root;            ///< As agreed, in the shot.
  bool own_place = false;    ///< The actor's own constraints or its lock fix its place there,
  bool own_heading = false;  ///< or its heading.
  bool stays = false;        ///< It stands there anyway, and is not sent anywhere.
};

/// The relations in space of some actors.
struct Meetings {
  std::vector<Spot> spots;
  std::vector<Tie> ties;
  std::vector<int> tie_links;

  /// The spot of an actor on a frame, which is added if it is new.
  int spot(int actor, int frame, int link);
  /// The tie that is missed most, and by how many metres or radians.
  [[nodiscard]] std::pair<std::size_t, double> worst_miss() const;
};

/// Sets the spots so that the ties hold, and the actors go least out of the ways that they take alone.
void agree_places(std::span<const Actor> actors, Meetings& meetings);

/// Sets the spots as near to `roots` as lets the ties hold exactly.
void settle_near(std::span<const Root> roots, Meetings& meetings);

}  // namespace gambol::detail
