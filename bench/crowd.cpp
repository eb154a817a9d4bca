// A thousand agents: two samples, a blend and model-space matrices for each.

#include <random>

#include "bench/sample_clips.h"
#include "gambol/play/crowd_evaluator.h"

namespace gambol::bench {
namespace {

constexpr std::size_t kAgents = 1000;
constexpr std::size_t kFrames = 8;  // Iterations take these in turn.

/// Frame by frame, then agent by agent.
std::vector<PlainAgent> make_agents() {
  const PlayerClips& set = player_clips();
  std::mt19937 random(2);
  std::vector<PlainAgent> agents(kFrames * kAgents);
  for (std::size_t agent = 0; agent < kAgents; ++agent) {
    const float blend = static_cast<float>(1 + random() % 99) / 100;
    for (const int side : {0, 1}) {
      const std::size_t clip = random() % set.clips.size();
      const double start = static_cast<double>(random()) / 997;
      for (std::size_t frame = 0; frame < kFrames; ++frame) {
        PlainAgent& entry = agents[frame * kAgents + agent];
        entry.blend = blend;
        entry.clips[side] = &set.plain[clip];
        entry.times[side] =
            static_cast<float>(std::fmod(start + static_cast<double>(frame) / 60, set.clips[clip].duration()));
      }
    }
  }
  return agents;
}

struct PlainCrowd {
  PlainCrowd() {
    for (const Joint& joint : player_clips().skeleton.joints()) parents.push_back(joint.parent);
  }
  void evaluate(std::size_t frame) {
    plain_crowd(std::span(agents).subspan(frame * kAgents, kAgents), parents, scratch, matrices);
  }

  std::size_t joints = player_clips().skeleton.size();
  std::vector<PlainAgent> agents = make_agents();
  std::vector<int> parents;
  std::array<PlainPose, 2> scratch{PlainPose(joints), PlainPose(joints)};
  std::vector<Affine> matrices{kAgents * joints};
};

void crowd_baseline(benchmark::State& state) {
  PlainCrowd crowd;
  std::size_t frame = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    crowd.evaluate(frame++ % kFrames);
    benchmark::ClobberMemory();
  }
  count_each(state, "joint", crowd.matrices.size());
}

void crowd_packed(benchmark::State& state, const std::string& instruction_set) {
  const PackedClips& packed = packed_clips(instruction_set);
  PlainCrowd plain;
  std::vector<ClipSample> samples;
  for (const PlainAgent& agent : plain.agents)
    for (const int side : {0, 1})
      samples.emplace_back(packed.clips[agent.clips[side] - player_clips().plain.data()], agent.times[side],
                           side == 0 ? 1 - agent.blend : agent.blend);
  const CrowdFrame all{samples, 2};
  CrowdEvaluator evaluator(packed.skeleton);
  std::vector<Matrix34> matrices(plain.matrices.size());
  std::size_t frame = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    evaluator.evaluate(all.slice(frame++ % kFrames * kAgents, kAgents), matrices);
    benchmark::ClobberMemory();
  }
  count_each(state, "joint", matrices.size());

  // Shows that the two do the same work. Most of the difference is the baseline's nlerp between keys.
  plain.evaluate((frame - 1) % kFrames);
  double apart = 0;
  for (std::size_t joint = 0; joint < matrices.size(); ++joint)
    apart += (to_affine(matrices[joint]).translation() - plain.matrices[joint].translation()).norm();
  state.counters["mean_from_baseline_mm"] = 1000 * apart / static_cast<double>(matrices.size());
}

BENCHMARK(crowd_baseline)->Name("crowd/baseline");
const bool registered = register_with_each_set("crowd", crowd_packed);

}  // namespace
}  // namespace gambol::bench
