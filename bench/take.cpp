#include <benchmark/benchmark.h>

#include <random>

#include "bench/libraries.h"
#include "gambol/io/take_file.h"
#include "gambol/shot/cast.h"
#include "gambol/shot/solver.h"

namespace gambol::bench {
namespace {

constexpr int kSeconds = 20, kMotions = 24, kCrowd = 1000;

struct Walkers {
  Walkers() : graph(build_library(source_clips())), cast(graph.library()) {
    const Solver solver(graph);
    std::mt19937 random(7);
    const auto share = [&] { return static_cast<float>(random() % 1000) / 1000; };
    for (int index = 0; index < kMotions; ++index) {
      Agent agent{"walker" + std::to_string(index)};
      Root root;
      for (int time = 0; time <= kSeconds; time += 5) {
        agent.constraints.push_back({PositionRule{from_ground(root.position), time}});
        root = after_step(root, {{0, 5 + 2 * share()}, share() - 0.5f});
      }
      motions.push_back(cast.pack(takes.emplace_back(solver.solve(agent)), 30));
    }
  }

  MotionGraph graph;
  Cast cast;
  std::vector<AgentTake> takes;
  std::vector<std::shared_ptr<const Motion>> motions;
};

const Walkers& walkers() {
  static const Walkers made;
  return made;
}

/// A thousand agents, each with its own copy of its data, posed at times that jump about.
void pose_crowd(benchmark::State& state, auto pose_one) {
  Pose pose(walkers().cast.figure().skeleton.size());
  std::mt19937 random(3);
  for ([[maybe_unused]] auto iteration : state) {
    const double time = static_cast<double>(random() % 10000) * kSeconds / 10000;
    for (int agent = 0; agent < kCrowd; ++agent) pose_one(agent, time, pose);
    benchmark::DoNotOptimize(pose.data());
  }
  state.counters["per_pose"] = {kCrowd, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

/// The usual way to keep a solved crowd: a key for every joint on every frame, with all corrections baked in.
void take_pose_baked(benchmark::State& state) {
  const Skeleton& skeleton = walkers().cast.figure().skeleton;
  std::vector<Clip> clips(kCrowd);
  for (int agent = 0; agent < kCrowd; ++agent)
    clips[agent] = agent < kMotions ? to_clip(skeleton, TakeAgent{.motion = walkers().motions[agent]}.frames(30), "")
                                    : clips[agent % kMotions];
  pose_crowd(state, [&](int agent, double time, Pose& pose) { sample_pose(skeleton, clips[agent], time, pose); });
  std::size_t bytes = 0;
  for (const Track& track : clips[0].tracks)
    bytes += track.translation.values().size_bytes() + track.rotation.values().size_bytes();
  state.counters["bytes_an_agent_second"] = static_cast<double>(bytes) / kSeconds;
}
BENCHMARK(take_pose_baked)->Unit(benchmark::kMillisecond);

void take_pose(benchmark::State& state) {
  std::vector<std::shared_ptr<const Motion>> own(kCrowd);
  for (int agent = 0; agent < kCrowd; ++agent) {
    const Motion& motion = *walkers().motions[agent % kMotions];
    own[agent] = std::make_shared<Motion>(motion.role(), motion.fps(), motion.schedule(), motion.curves());
  }
  pose_crowd(state, [&](int agent, double time, Pose& pose) { own[agent]->evaluate(time, pose); });
  std::size_t bytes = 0;
  for (const auto& motion : walkers().motions) bytes += motion->curves().size() + 4 * motion->schedule().size();
  state.counters["bytes_an_agent_second"] = static_cast<double>(bytes) / kMotions / kSeconds;
}
BENCHMARK(take_pose)->Unit(benchmark::kMillisecond);

void take_pack(benchmark::State& state) {
  std::size_t next = 0;
  const Walkers& ready = walkers();
  for ([[maybe_unused]] auto iteration : state)
    benchmark::DoNotOptimize(ready.cast.pack(ready.takes[next++ % kMotions], 30));
}
BENCHMARK(take_pack)->Unit(benchmark::kMillisecond);

/// 100,000 agents, each with its own place, heading, size, start and pace.
Take shared_crowd() {
  std::mt19937 random(11);
  const auto share = [&] { return static_cast<float>(random()) / static_cast<float>(std::mt19937::max()); };
  std::vector<TakeAgent> agents(100'000);
  for (std::size_t index = 0; index < agents.size(); ++index)
    agents[index] = {"fans." + std::to_string(index),
                     index,
                     walkers().motions[random() % kMotions],
                     {200 * Vec3{share(), 0.2f * share(), share()}, 6 * share(), 0.9f + 0.2f * share()},
                     share(),
                     0.9f + 0.2f * share()};
  return Take({"stadium", 30, std::move(agents)});
}

void take_write(benchmark::State& state) {
  const Take take = shared_crowd();
  std::size_t bytes = 0;
  for ([[maybe_unused]] auto iteration : state) bytes = encode_take(take).size();
  state.counters["bytes_per_agent"] = static_cast<double>(bytes) / static_cast<double>(take.agents().size());
}
BENCHMARK(take_write)->Unit(benchmark::kMillisecond);

void take_read(benchmark::State& state) {
  const std::string bytes = encode_take(shared_crowd());
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(decode_take(bytes));
}
BENCHMARK(take_read)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace gambol::bench
