#pragma once

#include <deque>
#include <mutex>

#include "gambol/graph/detail/shortest_paths.h"
#include "gambol/graph/motion_graph.h"
#include "gambol/shot/detail/route.h"

namespace gambol::detail {

/// Per frame on the way into a posture, however odd that frame would otherwise be.
inline constexpr float kPassageCost = 0.02f;

/// The lasting labels that go nowhere, such as sitting or cheering. Each lies at the end of a long passage of odd
/// frames, which a search would never enter by the light of the next second alone.
class Postures {
 public:
  Postures() = default;
  /// Fills in `repertoire.passages` and `repertoire.together`.
  Postures(const MotionGraph& graph, Repertoire& repertoire);

  /// By frame: what it costs to get into the posture and stay there. `choice` picks one of its clips to make for, so
  /// that agents differ. A frame in an action has the cost of the first frame after it.
  [[nodiscard]] const float* cost_to_go(int label, std::uint64_t choice) const;

 private:
  struct Variant {
    int first = 0;
    int last = 0;  ///< One past its end.
    mutable std::once_flag made;
    mutable std::vector<float> cost_to_go;
  };

  void find_variants(int label);
  /// Frames with `label` are all but free.
  [[nodiscard]] std::vector<Arc> arcs_for(int label) const;
  [[nodiscard]] std::vector<float> make_cost_to_go(int label, const Variant& variant) const;

  const MotionGraph* graph_ = nullptr;
  std::vector<std::deque<Variant>> variants_;  ///< By label.
};

}  // namespace gambol::detail
