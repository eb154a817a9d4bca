// Two revisions of a long take: loading them, and comparing them. Every case is run at two lengths.

#include "gambol/diff/compare.h"

#include <benchmark/benchmark.h>

#include <random>
#include <thread>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "bench/corpus.h"
#include "gambol/rig/frames.h"
#include "gambol/starter/starter.h"

namespace gambol::bench {
namespace {

namespace fs = std::filesystem;

constexpr double kRate = 120;

/// Clips one after another, each time round with the arms held a little differently, so that no two moments are equal.
Character long_take(int count) {
  Character source = corpus().empty() ? starter_library() : load(corpus() / "mocap/cmu/14_02.bvh");
  const Skeleton& skeleton = source.skeleton;
  Frames frames(skeleton.size(), kRate);
  for (int round = 0; frames.size() < count; ++round) {
    const Frames clip = sample_frames(skeleton, source.clips[round % source.clips.size()], kRate);
    for (int frame = 1; frame < clip.size() && frames.size() < count; ++frame) {
      frames.push_back(clip[frame]);
      for (Transform& joint : frames[frames.size() - 1])
        joint.rotation *= rotation_about(Vec3::UnitX(), 0.004f * (round + 1));
    }
  }
  return {.skeleton = skeleton, .clips = {to_clip(skeleton, frames, "take")}};
}

void turn_for_a_moment(Character& take, int joint) {
  Curve<Quat>& curve = take.clips[0].tracks[joint].rotation;
  std::vector<Quat> keys(curve.values().begin(), curve.values().end());
  for (std::size_t key = keys.size() / 2; key < keys.size() / 2 + 60; ++key)
    keys[key] *= rotation_about(Vec3::UnitZ(), 0.4f);
  curve = {curve.times(), std::move(keys)};
}

/// Its middle fifth slowed to two thirds of the speed, and sampled again.
Character retimed(const Character& take) {
  const Clip& clip = take.clips[0];
  const double length = clip.duration();
  Frames frames(take.skeleton.size(), kRate);
  for (int frame = 0; frame <= 1.1 * length * kRate; ++frame) {
    const double time = frame / kRate;
    frames.push_back(sample_pose(take.skeleton, clip, time - std::clamp(time - 0.4 * length, 0.0, 0.3 * length) / 3));
  }
  return {.skeleton = take.skeleton, .clips = {to_clip(take.skeleton, frames, "take")}};
}

/// The most that the heap grows while `work` runs, in megabytes, from looks every millisecond.
double heap_growth(const std::function<void()>& work) {
#ifdef __GLIBC__
  const auto used = [] {
    const auto heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
  };
  const double start = used();
  double most = start;
  std::jthread watcher([&](const std::stop_token& token) {
    for (; !token.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(1)))
      most = std::max(most, used());
  });
  work();
  watcher.request_stop();
  watcher.join();
  return most - start;
#else
  work();
  return 0;
#endif
}

void measure(benchmark::State& state, const std::function<void()>& work) {
  state.counters["heap_MB"] = heap_growth(work);
  for ([[maybe_unused]] auto iteration : state) work();
}

void loading(benchmark::State& state, const char* extension) {
  const fs::path folder = fs::temp_directory_path() / ("gambol-bench-" + std::to_string(std::random_device()()));
  const fs::path before = folder / (std::string("before") + extension),
                 after = folder / (std::string("after") + extension);
  Character take = long_take(static_cast<int>(state.range(0)));
  save(take, before);
  turn_for_a_moment(take, 0);
  save(take, after);
  measure(state, [&] { benchmark::DoNotOptimize(std::array{load(before), load(after)}); });
  fs::remove_all(folder);
}

enum class Edit { OneJoint, EveryJoint, Retime };

void comparing(benchmark::State& state, Edit edit) {
  const Character before = long_take(static_cast<int>(state.range(0)));
  Character after = edit == Edit::Retime ? retimed(before) : before;
  const int joints = edit == Edit::EveryJoint ? after.skeleton.size() : 1;
  for (int joint = 0; joint < joints; ++joint) turn_for_a_moment(after, after.skeleton.size() - 1 - joint);
  measure(state, [&] {
    const ClipComparison clip = compare(before, after).clips[0];
    if (std::ssize(clip.changes) != joints || clip.alignment.map.empty() == (edit == Edit::Retime))
      state.SkipWithError("the account is wrong");
  });
}

void at_two_lengths(benchmark::internal::Benchmark* job) {
  job->Arg(25000)->Arg(100000)->Iterations(3)->Unit(benchmark::kMillisecond)->MeasureProcessCPUTime();
}

BENCHMARK_CAPTURE(loading, bvh, ".bvh")->Name("diff/load_bvh")->Apply(at_two_lengths);
BENCHMARK_CAPTURE(loading, glb, ".glb")->Name("diff/load_glb")->Apply(at_two_lengths);
BENCHMARK_CAPTURE(comparing, plain, Edit::OneJoint)->Name("diff/plain")->Apply(at_two_lengths);
BENCHMARK_CAPTURE(comparing, every, Edit::EveryJoint)->Name("diff/every_joint")->Apply(at_two_lengths);
BENCHMARK_CAPTURE(comparing, retimed, Edit::Retime)->Name("diff/retimed")->Apply(at_two_lengths);

}  // namespace
}  // namespace gambol::bench
