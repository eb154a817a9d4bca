// Poses from clips: playing forward, and at random times.

#include <map>
#include <random>

#include "bench/corpus.h"
#include "bench/sample_clips.h"
#include "gambol/io/io.h"
#include "gambol/rig/frames.h"
#include "gambol/starter/starter.h"

namespace gambol::bench {
namespace {

constexpr double kKeyRate = 30;

void add_clip(PlayerClips& set, const Clip& source, double from) {
  const Frames frames = sample_frames(set.skeleton, source, kKeyRate, from, source.end());
  set.clips.push_back(to_clip(set.skeleton, frames, source.name));
  PlainClip& plain = set.plain.emplace_back(PlainClip{frames.joints(), frames.size(), kKeyRate});
  for (int frame = 0; frame < frames.size(); ++frame) {
    for (const Transform& joint : frames[frame]) {
      plain.rotations.push_back(joint.rotation);
      plain.translations.push_back(joint.translation);
    }
  }
}

PlayerClips load_clips() {
  PlayerClips set;
  if (corpus().empty()) {
    const Character library = starter_library();
    set.skeleton = library.skeleton;
    for (const Clip& clip : library.clips) add_clip(set, clip, clip.start());
    return set;
  }
  // Walks, runs, jumps, boxing and kicks. The three.js script names the same.
  for (const std::string name : {"16_15", "16_17", "16_35", "16_01", "02_01", "02_03", "14_02", "135_04"}) {
    const Character file = load(corpus() / "mocap/cmu" / (name + ".bvh"));
    if (set.clips.empty()) set.skeleton = file.skeleton;
    add_clip(set, file.clip(), file.clip().start() + 1 / kKeyRate);  // Past the added T-pose.
  }
  return set;
}

struct Request {
  std::size_t clip;
  float time;
};

/// Two seconds of each clip in turn at 60 frames a second, or as many poses from anywhere.
std::vector<Request> make_requests(bool at_random) {
  const std::vector<Clip>& clips = player_clips().clips;
  std::mt19937 random(1);
  std::vector<Request> requests;
  for (std::size_t index = 0; index < 120 * clips.size(); ++index) {
    const std::size_t clip = at_random ? random() % clips.size() : index / 120;
    const double time = static_cast<double>(at_random ? random() : index) / (at_random ? 997 : 60);
    requests.push_back({clip, static_cast<float>(std::fmod(time, clips[clip].duration()))});
  }
  return requests;
}

template <bool kAtRandom>
void sample_baseline(benchmark::State& state) {
  const PlayerClips& set = player_clips();
  const std::vector<Request> requests = make_requests(kAtRandom);
  PlainPose pose(set.skeleton.size());
  for ([[maybe_unused]] const auto iteration : state) {
    for (const Request& request : requests) {
      plain_sample(set.plain[request.clip], request.time, pose);
      benchmark::ClobberMemory();
    }
  }
  count_each(state, "joint", requests.size() * set.skeleton.size());
}

template <bool kAtRandom>
void sample_packed(benchmark::State& state, const std::string& instruction_set) {
  const PackedClips& packed = packed_clips(instruction_set);
  const std::vector<Request> requests = make_requests(kAtRandom);
  PackedPose pose(packed.skeleton);
  for ([[maybe_unused]] const auto iteration : state) {
    for (const Request& request : requests) {
      packed.clips[request.clip].sample(request.time, pose);
      benchmark::ClobberMemory();
    }
  }
  count_each(state, "joint", requests.size() * packed.skeleton.size());
  double error = 0, bytes = 0, raw_bytes = 0;
  for (std::size_t clip = 0; clip < packed.clips.size(); ++clip) {
    error = std::max<double>(error, packed.clips[clip].error());
    bytes += static_cast<double>(packed.clips[clip].bytes());
    raw_bytes += static_cast<double>(player_clips().plain[clip].rotations.size() * (sizeof(Quat) + sizeof(Vec3)));
  }
  state.counters["error_mm"] = 1000 * error;
  state.counters["memory_share"] = bytes / raw_bytes;
}

BENCHMARK(sample_baseline<false>)->Name("sample/baseline");
const bool forward = register_with_each_set("sample", sample_packed<false>);
BENCHMARK(sample_baseline<true>)->Name("sample_random/baseline");
const bool at_random = register_with_each_set("sample_random", sample_packed<true>);

}  // namespace

const PlayerClips& player_clips() {
  static const PlayerClips set = load_clips();
  return set;
}

const PackedClips& packed_clips(const std::string& instruction_set) {
  static std::map<std::string, PackedClips> sets;
  const auto [place, is_new] =
      sets.try_emplace(instruction_set, PackedClips{PackedSkeleton(player_clips().skeleton, instruction_set)});
  PackedClips& packed = place->second;
  if (is_new)
    for (const Clip& clip : player_clips().clips) packed.clips.emplace_back(packed.skeleton, clip);
  return packed;
}

void count_each(benchmark::State& state, const std::string& name, std::size_t items) {
  using benchmark::Counter;
  state.counters[name] = Counter(static_cast<double>(items), Counter::kIsIterationInvariantRate | Counter::kInvert);
}

bool register_with_each_set(const std::string& job, void (*run)(benchmark::State&, const std::string&)) noexcept {
  benchmark::RegisterBenchmark((job + "/gambol").c_str(), run, std::string());
  for (const std::string& set : instruction_sets())
    benchmark::RegisterBenchmark((job + "_on/").append(set).c_str(), run, set);
  return true;
}

}  // namespace gambol::bench
