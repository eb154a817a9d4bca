#include "gambol/graph/motion_graph.h"

#include <fmt/core.h>

#include <numeric>

#include "gambol/edit/detail/signal.h"
#include "gambol/graph/detail/cache.h"
#include "gambol/graph/detail/candidates.h"
#include "gambol/graph/detail/connect.h"
#include "gambol/graph/detail/transition_map.h"

namespace gambol {

MotionGraph::MotionGraph(Library library, const GraphOptions& options, const Monitor& monitor)
    : library_(std::move(library)) {
  if (!(options.density >= 0.1f && options.density <= 8))
    throw Error(fmt::format("the density is {:g}", options.density), "give one from 0.1 to 8; 1 is usual");
  const detail::TransitionMap map(library_);
  const detail::GraphCache cache(library_, map, options);
  if (auto remembered = cache.read(monitor)) {
    transitions_ = std::move(*remembered);
    came_from_cache_ = true;
  } else {
    transitions_ = detail::connect(library_, detail::find_candidates(library_, map, options.density, monitor));
    cache.write(transitions_, monitor);
  }
  if (transitions_.empty())
    throw Error("no frame of the library is like an earlier one, so nothing can be looped or joined",
                "add clips that hold at least two steps of steady walking or running, or a second of standing");

  const detail::Nodes nodes = detail::find_nodes(library_, transitions_);
  kept_ = nodes_ = nodes.all;
  level_nodes_ = std::ranges::count(nodes.level, true) > 0 ? nodes.level : nodes.all;
  first_leaving_.assign(library_.size() + 1, 0);
  for (const Transition& transition : transitions_) {
    ++first_leaving_[transition.from + 1];
    std::fill_n(kept_.begin() + transition.to, kSettleFrames, true);
  }
  std::partial_sum(first_leaving_.begin(), first_leaving_.end(), first_leaving_.begin());
}

std::vector<std::string> MotionGraph::labels() const {
  std::uint64_t present = 0;
  for (int frame = 0; frame < library_.size(); ++frame)
    if (kept_[frame] && !library_.frames[frame].in_action) present |= library_.frames[frame].labels;
  for (const Action& action : library_.actions)
    if (kept_[action.peak]) present |= library_.frames[action.peak].labels;
  std::vector<std::string> names;
  for (std::size_t label = 0; label < library_.labels.size(); ++label)
    if ((present >> label & 1) != 0) names.push_back(library_.labels[label]);
  return names;
}

std::vector<Dropped> MotionGraph::dropped() const {
  std::vector<Dropped> all = library_.dropped;
  for (const LibraryClip& clip : library_.clips) {
    const auto lost = [&](int frame) {
      return library_.frames[clip.first + frame].usable && !kept_[clip.first + frame];
    };
    for (const detail::Run& run : detail::runs_of(clip.count, lost)) {
      const bool after_kept = run.first > 0 && kept_[clip.first + run.first - 1];
      const bool before_kept = run.last < clip.count && kept_[clip.first + run.last];
      all.push_back({clip.name + (clip.mirrored ? " (mirrored)" : ""), clip.time_of(clip.first + run.first),
                     clip.time_of(clip.first + run.last),
                     after_kept    ? "dead end: no transition leads on from it"
                     : before_kept ? "out of reach: no transition leads into it"
                                   : "unlike the rest: it cannot be both reached and left"});
    }
  }
  return all;
}

}  // namespace gambol
