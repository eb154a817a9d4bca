#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "gambol/graph/library.h"

namespace gambol {

/// After a transition, this many frames of the new clip are shown before another may start.
inline constexpr int kSettleFrames = 10;

/// `to` can be shown after `from`, because the frame before `to` looks like `from`.
struct Transition {
  int from = 0;
  int to = 0;
  float distance = 0;  ///< Between those two, in the transition map's metres.

  /// The frame from which the next transition may leave.
  [[nodiscard]] int settled() const { return to + kSettleFrames - 1; }
};

struct GraphOptions {
  /// Multiplies the number of transitions kept per second of motion. More is suppler and slower to search.
  float density = 1;
  /// A folder in which transitions are remembered by the library's content. Empty for none.
  std::filesystem::path cache;
};

/// $GAMBOL_CACHE, else a folder in the user's cache directory.
[[nodiscard]] std::filesystem::path default_graph_cache();

/// A library with transitions, cut down to the part in which every frame leads to every other, and
/// the ways from there to labels that can only end a take.
/// After Kovar, Gleicher and Pighin, "Motion Graphs" (2002).
class MotionGraph {
 public:
  explicit MotionGraph(Library library, const GraphOptions& options = {}, const Monitor& monitor = {});

  [[nodiscard]] const Library& library() const { return library_; }
  /// In order of `from`.
  [[nodiscard]] std::span<const Transition> transitions() const { return transitions_; }
  [[nodiscard]] std::span<const Transition> leaving(int frame) const {
    return transitions().subspan(first_leaving_[frame], first_leaving_[frame + 1] - first_leaving_[frame]);
  }
  /// Whether a walk can be on this frame with its last transition settled.
  [[nodiscard]] bool is_node(int frame) const { return nodes_[frame]; }
  /// Whether it can be there without leaving a level floor. In a library with no such walk, every node is.
  [[nodiscard]] bool is_level_node(int frame) const { return level_nodes_[frame]; }
  /// Whether a walk on this node may play on to the next frame.
  [[nodiscard]] bool continues(int frame) const {
    return frame + 1 < library_.size() && nodes_[frame + 1] &&
           library_.frames[frame + 1].clip == library_.frames[frame].clip;
  }
  /// Whether any walk shows this frame.
  [[nodiscard]] bool is_kept(int frame) const { return kept_[frame]; }
  [[nodiscard]] int frames_kept() const { return static_cast<int>(std::ranges::count(kept_, true)); }
  [[nodiscard]] bool came_from_cache() const { return came_from_cache_; }

  /// The labels that some kept frame has; for an action, its peak.
  [[nodiscard]] std::vector<std::string> labels() const;
  /// What the library left out, and then what the graph did.
  [[nodiscard]] std::vector<Dropped> dropped() const;

 private:
  Library library_;
  std::vector<Transition> transitions_;
  std::vector<int> first_leaving_;
  std::vector<bool> nodes_, level_nodes_;
  std::vector<bool> kept_;
  bool came_from_cache_ = false;
};

}  // namespace gambol
