#pragma once

#include <optional>

#include "gambol/graph/detail/transition_map.h"
#include "gambol/graph/motion_graph.h"

namespace gambol::detail {

/// The file that remembers one library's transitions. Its name is a hash of all that they depend on, so a stale one is
/// never found, and it is written whole, so processes can share the folder.
class GraphCache {
 public:
  GraphCache(const Library& library, const TransitionMap& map, const GraphOptions& options);

  /// Nothing if the file is missing or, with a warning, damaged.
  [[nodiscard]] std::optional<std::vector<Transition>> read(const Monitor& monitor) const;
  /// A failure is only a warning.
  void write(std::span<const Transition> transitions, const Monitor& monitor) const;

 private:
  std::filesystem::path file_;
  std::uint64_t key_ = 0;
  int frames_;
};

}  // namespace gambol::detail
