#pragma once

#include <benchmark/benchmark.h>

#include <filesystem>
#include <functional>

namespace gambol::bench {

/// Times `read` on every file of the set: CMU subject 16, or without the corpus the starter library as BVH.
/// `read` returns the number of rotation keys that it found, which is shown so that the work can be compared.
void time_bvh_reader(benchmark::State& state, const std::function<std::size_t(const std::filesystem::path&)>& read);

}  // namespace gambol::bench
