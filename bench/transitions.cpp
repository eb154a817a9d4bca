#include "bench/transitions.h"

#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include "bench/libraries.h"
#include "gambol/graph/motion_graph.h"

namespace gambol::bench {
namespace {

constexpr float kLimit = 0.3f;  // As when a graph is built.

std::size_t count_minima_by_tiles(const detail::TransitionMap& map, float limit) {
  std::size_t minima = 0;
  map.find_minima(limit, [&](std::span<const detail::TransitionMap::Minimum> batch) { minima += batch.size(); });
  return minima;
}

void transitions(benchmark::State& state, std::size_t (*count_minima)(const detail::TransitionMap&, float)) {
  static const detail::TransitionMap map(build_library(source_clips()));
  std::size_t minima = 0;
  for ([[maybe_unused]] auto iteration : state) minima = count_minima(map, kLimit);
  state.counters["frames"] = map.size();
  state.counters["minima"] = static_cast<double>(minima);
}
BENCHMARK_CAPTURE(transitions, baseline, count_minima_by_pairs)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(transitions, gambol, count_minima_by_tiles)->Unit(benchmark::kMillisecond);

/// From clips in memory to a graph. The peak is the whole process's, so run this case alone to read it.
void graph_build(benchmark::State& state) {
  const std::vector<SourceClip> sources = source_clips(static_cast<int>(state.range(0)));
  for ([[maybe_unused]] auto iteration : state) {
    const MotionGraph graph(build_library(sources));
    state.counters["frames"] = graph.library().size();
    state.counters["kept"] = graph.frames_kept();
    state.counters["transitions"] = static_cast<double>(graph.transitions().size());
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  state.counters["peak_MB"] = static_cast<double>(usage.ru_maxrss) / 1024;
}
BENCHMARK(graph_build)->Arg(10'000)->Arg(100'000)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace gambol::bench
