#pragma once

#include "gambol/shot/detail/agree_times.h"
#include "gambol/shot/detail/roster.h"

namespace gambol::detail {

/// Members that relations join, directly or in turn.
struct Group {
  std::vector<int> members;
  std::vector<Link> links;  ///< Their agents are places in `members`.
};

/// A group for every member that does not share its motion, in the order of their first members.
[[nodiscard]] std::vector<Group> find_groups(const Roster& roster, std::span<const Relation> relations);

}  // namespace gambol::detail
