#include "gambol/shot/detail/postures.h"

#include <numeric>

#include "gambol/edit/detail/signal.h"
#include "gambol/shot/detail/tables.h"

namespace gambol::detail {
namespace {

constexpr float kOtherVariantCost = 2e-4f;  // Per frame.
constexpr float kSecondChoice = 0.15f;      // The most that a detour to the chosen variant may cost.
constexpr float kActionCost = 4;            // A fall is no way to lie down.
constexpr float kFarthest = 10;
constexpr float kShortestVariant = 0.7f;  // Of the longest.
constexpr std::size_t kMostVariants = 32;
constexpr int kLongestPassage = 10 * kLibraryRate;

}  // namespace

Postures::Postures(const MotionGraph& graph, Repertoire& repertoire)
    : graph_(&graph), variants_(repertoire.labels.size()) {
  const Library& library = graph.library();
  const int labels = static_cast<int>(repertoire.labels.size());
  const std::uint64_t styles = ~std::uint64_t{0} << (kJump + 1);
  repertoire.passages.assign(labels, std::vector<int>(labels));
  repertoire.together.assign(labels, 0);
  if ((repertoire.stands & styles) == 0) return;
  for (int label = 0; label < labels; ++label) {
    if (repertoire.labels[label].empty() || (repertoire.stands >> label & 1) == 0) continue;
    // One who waves may count as idle, but has not finished waving.
    const auto shows = [&](int frame, int which) {
      const LibraryFrame& own = library.frames[frame];
      return graph.is_node(frame) && own.has(which) && (which != kIdle || (own.labels & styles) == 0);
    };
    std::vector<float> ends(library.size(), INFINITY);
    for (int frame = 0; frame < library.size(); ++frame)
      if (shows(frame, label)) {
        ends[frame] = 0;
        repertoire.together[label] |= library.frames[frame].labels;
      }
    const std::vector<float> costs = shortest_paths_to(std::move(ends), arcs_for(label)).cost;
    for (int from = 0; from < labels; ++from) {
      float least = INFINITY;
      for (int frame = 0; frame < library.size(); ++frame)
        if (costs[frame] < least && shows(frame, from)) least = costs[frame];
      if (std::isfinite(least))
        repertoire.passages[from][label] = std::min(static_cast<int>(least / kPassageCost), kLongestPassage);
    }
    if (label != kIdle) find_variants(label);
  }
}

void Postures::find_variants(int label) {
  const Library& library = graph_->library();
  std::vector<Run> runs;
  for (const LibraryClip& clip : library.clips) {
    const auto has = [&](int frame) {
      return graph_->is_node(clip.first + frame) && library.frames[clip.first + frame].has(label);
    };
    for (const Run& run : runs_of(clip.count, has)) runs.push_back({clip.first + run.first, clip.first + run.last});
  }
  if (runs.empty()) runs.push_back({0, 0});  // It is seen only just after transitions.
  std::ranges::stable_sort(runs, std::greater(), &Run::size);
  for (const Run& run : runs) {
    if (run.size() < kShortestVariant * runs[0].size() || variants_[label].size() == kMostVariants) break;
    Variant& variant = variants_[label].emplace_back();
    variant.first = run.first;
    variant.last = run.last;
  }
}

std::vector<Arc> Postures::arcs_for(int label) const {
  const Library& library = graph_->library();
  std::vector<float> own(library.size());
  for (int frame = 0; frame < library.size(); ++frame)
    own[frame] = library.frames[frame].has(label) ? kOtherVariantCost : kPassageCost;
  for (const Action& action : library.actions) own[action.peak] = kActionCost;
  std::vector<Arc> arcs;
  for (int frame = 0; frame + 1 < library.size(); ++frame)
    if (graph_->is_node(frame) ? graph_->continues(frame) : graph_->is_kept(frame))
      arcs.push_back({frame, frame + 1, own[frame + 1]});
  for (const Transition& transition : graph_->transitions())
    arcs.push_back({transition.from, transition.settled(),
                    std::accumulate(&own[transition.to], &own[transition.settled()] + 1, transition_cost(transition))});
  return arcs;
}

std::vector<float> Postures::make_cost_to_go(int label, const Variant& variant) const {
  const Library& library = graph_->library();
  const auto inside = [&](int frame) { return frame >= variant.first && frame < variant.last; };
  std::vector<Arc> arcs = arcs_for(label);
  // The frames from which the variant can be played for longest are those to make for. From its end, the way to them
  // is its loop, and playing on to its end costs nothing.
  for (Arc& arc : arcs)
    if (inside(arc.from) && arc.to == arc.from + 1) arc.cost = 0;
  std::vector<float> ends(library.size(), INFINITY);
  for (const Variant& any : variants_[label])
    std::fill_n(ends.begin() + any.first, (any.last - any.first + 2) / 3, &any == &variant ? 0 : kSecondChoice);
  std::vector<float> costs = shortest_paths_to(std::move(ends), arcs).cost;
  for (float& cost : costs) cost = std::min(cost, kFarthest);
  for (int frame = library.size() - 2; frame >= 0; --frame)
    if (library.frames[frame].in_action && library.frames[frame + 1].clip == library.frames[frame].clip)
      costs[frame] = costs[frame + 1];
  return costs;
}

const float* Postures::cost_to_go(int label, std::uint64_t choice) const {
  const Variant& variant = variants_[label][choice % variants_[label].size()];
  std::call_once(variant.made, [&] { variant.cost_to_go = make_cost_to_go(label, variant); });
  return variant.cost_to_go.data();
}

}  // namespace gambol::detail
