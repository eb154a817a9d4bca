#include <benchmark/benchmark.h>
#include <tbb/global_control.h>

#include "bench/corpus.h"

namespace gambol::bench {
namespace {

namespace fs = std::filesystem;

fs::path corpus_folder;

fs::path find_corpus(const fs::path& program) {
  if (const char* given = std::getenv("GAMBOL_CORPUS")) return fs::is_directory(given) ? given : "";
  for (const fs::path& checkout : {fs::path("."), program.parent_path() / "../.."})
    if (fs::is_directory(checkout / "../shared/data")) return fs::canonical(checkout / "../shared/data");
  return {};
}

}  // namespace

const fs::path& corpus() { return corpus_folder; }

}  // namespace gambol::bench

int main(int count, char** words) {
  // Every case and its baseline run on one thread.
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  gambol::bench::corpus_folder = gambol::bench::find_corpus(words[0]);
  benchmark::Initialize(&count, words);
  if (benchmark::ReportUnrecognizedArguments(count, words)) return 2;
  benchmark::AddCustomContext("data", gambol::bench::corpus().empty() ? "generated" : "real");
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
}
