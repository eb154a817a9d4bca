#include <random>

#include "bench/bvh_files.h"
#include "bench/corpus.h"
#include "gambol/core/files.h"
#include "gambol/io/io.h"
#include "gambol/rig/resample.h"
#include "gambol/starter/starter.h"

namespace gambol::bench {
namespace {

namespace fs = std::filesystem;

class BvhFiles {
 public:
  BvhFiles() {
    if (!corpus().empty()) files_ = find_files(corpus() / "mocap/cmu/16_*.bvh");
    if (!files_.empty()) return;
    scratch_ = fs::temp_directory_path() / ("gambol-bench-" + std::to_string(std::random_device()()));
    const Character library = starter_library();
    for (const Clip& clip : library.clips) {
      files_.push_back(scratch_ / (clip.name + ".bvh"));
      save({.skeleton = library.skeleton, .clips = {resampled(clip, 120)}}, files_.back());
    }
  }
  BvhFiles(const BvhFiles&) = delete;
  BvhFiles& operator=(const BvhFiles&) = delete;
  ~BvhFiles() {
    std::error_code ignored;
    if (!scratch_.empty()) fs::remove_all(scratch_, ignored);
  }

  [[nodiscard]] const std::vector<fs::path>& files() const { return files_; }

 private:
  fs::path scratch_;
  std::vector<fs::path> files_;
};

std::size_t read_with_gambol(const fs::path& file) {
  const Character character = load(file);
  std::size_t keys = 0;
  for (const Track& track : character.clip().tracks) keys += track.rotation.size();
  return keys;
}

void product(benchmark::State& state) { time_bvh_reader(state, read_with_gambol); }
BENCHMARK(product)->Name("bvh/gambol")->Unit(benchmark::kMillisecond);

}  // namespace

void time_bvh_reader(benchmark::State& state, const std::function<std::size_t(const fs::path&)>& read) {
  static const BvhFiles set;
  std::size_t keys = 0, bytes = 0;
  for (const fs::path& file : set.files()) bytes += fs::file_size(file);
  for ([[maybe_unused]] auto iteration : state) {
    keys = 0;
    for (const fs::path& file : set.files()) keys += read(file);
  }
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(bytes));
  state.counters["keys"] = static_cast<double>(keys);
}

}  // namespace gambol::bench
