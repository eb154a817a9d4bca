#include <benchmark/benchmark.h>

#include <map>
#include <random>

#include "bench/libraries.h"
#include "gambol/shot/detail/search.h"
#include "gambol/shot/solver.h"

namespace gambol::bench {
namespace {

struct Prepared {
  explicit Prepared(int frames) : graph(build_library(source_clips(frames))), solver(graph) {}
  MotionGraph graph;
  Solver solver;
};

const Prepared& prepared(int frames) {
  static std::map<int, Prepared> made;
  return made.try_emplace(frames, frames).first->second;
}

/// Agents with a timed place every five seconds, turning by up to 80 degrees. Of each four, two walk, one runs and one
/// does both.
std::vector<Agent> timed_agents(int count, int seconds) {
  std::mt19937 random(7);
  const auto between = [&](float low, float high) {
    return std::lerp(low, high, static_cast<float>(random() % 1000) / 1000);
  };
  std::vector<Agent> agents;
  for (int index = 0; index < count; ++index) {
    Agent& agent = agents.emplace_back(Agent{"agent" + std::to_string(index)});
    Root root;
    for (int time = 0; time <= seconds; time += 5) {
      agent.constraints.push_back({PositionRule{from_ground(root.position), time}});
      const bool runs = index % 4 == 2 || (index % 4 == 3 && time / 10 % 2 == 0);
      root = after_step(root, {{0, 5 * (runs ? between(2.4f, 3.0f) : between(1.0f, 1.4f))}, between(-1.4f, 1.4f)});
    }
  }
  return agents;
}

void report(benchmark::State& state, const Prepared& ready, const std::vector<AgentTake>& takes) {
  const auto shots = static_cast<double>(takes.size());
  for (const AgentTake& take : takes) {
    state.counters["deformation"].value += take.strain.energy / shots;
    state.counters["cuts"].value += static_cast<double>(take.schedule.size() - 1) / shots;
  }
  state.counters["frames"] = ready.graph.library().size();
  state.counters["per_shot"] = {shots, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

/// Whole solves: the search, the deformer and foot locking.
void time_solves(benchmark::State& state, int frames, const std::vector<Agent>& agents, const SolveOptions& options) {
  const Prepared& ready = prepared(frames);
  std::vector<AgentTake> takes;
  for ([[maybe_unused]] auto iteration : state) takes = ready.solver.solve(agents, options);
  report(state, ready, takes);
}

/// The search alone. What it finds is then bent by the same deformer for either method, off the clock.
void search(benchmark::State& state, const SolveOptions& options) {
  const Prepared& ready = prepared(0);
  static const detail::Tables tables(ready.graph);
  const std::vector<Agent> agents = timed_agents(48, 20);
  std::vector<detail::Route> routes;
  routes.reserve(agents.size());
  for (const Agent& agent : agents)
    routes.push_back(std::get<detail::Route>(detail::plan_route(agent, tables.repertoire, 1)));
  for ([[maybe_unused]] auto iteration : state)
    for (const detail::Route& route : routes)
      benchmark::DoNotOptimize(detail::search(tables, route, detail::Timetable(route, tables, {}), options, 1, {}));
  std::vector<AgentTake> takes = ready.solver.solve(agents, options);
  report(state, ready, takes);
}
BENCHMARK_CAPTURE(search, baseline, {.search = SearchMethod::Exact})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(search, gambol, {})->Unit(benchmark::kMillisecond);

void exact_by_deformation(benchmark::State& state) {
  search(state, {.search = SearchMethod::Exact, .cost = ExactCost::Deformation});
}
BENCHMARK(exact_by_deformation)->Unit(benchmark::kMillisecond);

void solve_by_length(benchmark::State& state) {
  time_solves(state, 0, timed_agents(4, static_cast<int>(state.range(0))), {});
}
BENCHMARK(solve_by_length)->Arg(20)->Arg(80)->Arg(320)->Unit(benchmark::kMillisecond);

void solve_by_library(benchmark::State& state) {
  time_solves(state, static_cast<int>(state.range(0)), timed_agents(16, 20), {});
}
BENCHMARK(solve_by_library)->Arg(10'000)->Arg(100'000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace gambol::bench
