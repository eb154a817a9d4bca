#pragma once

#include <benchmark/benchmark.h>

#include <string>
#include <vector>

#include "bench/sample_baseline.h"
#include "gambol/play/packed_clip.h"

namespace gambol::bench {

/// Clips of one skeleton with keys at 30 Hz, and the same in the baseline's form.
struct PlayerClips {
  Skeleton skeleton;
  std::vector<Clip> clips;
  std::vector<PlainClip> plain;
};

/// CMU clips, or the starter library where there is no corpus.
const PlayerClips& player_clips();

struct PackedClips {
  PackedSkeleton skeleton;
  std::vector<PackedClip> clips;
};

const PackedClips& packed_clips(const std::string& instruction_set);

/// Adds a counter of seconds per item, where an iteration does `items` of them.
void count_each(benchmark::State& state, const std::string& name, std::size_t items);

/// Registers "JOB/gambol" with the best instruction set, and "JOB_on/SET" with each.
bool register_with_each_set(const std::string& job, void (*run)(benchmark::State&, const std::string&)) noexcept;

}  // namespace gambol::bench
