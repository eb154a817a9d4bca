#include <benchmark/benchmark.h>
#include <tbb/global_control.h>

#include "bench/corpus.h"
#include "bench/threads.h"

namespace gambol::bench {
namespace {

namespace fs = std::filesystem;

fs::path corpus_folder;
std::optional<tbb::global_control> thread_limit;

void limit_threads(int threads) { thread_limit.emplace(tbb::global_control::max_allowed_parallelism, threads); }

fs::path find_corpus(const fs::path& program) {
  if (const char* given = std::getenv("GAMBOL_CORPUS")) return fs::is_directory(given) ? given : "";
  for (const fs::path& checkout : {fs::path("."), program.parent_path() / "../.."})
    if (fs::is_directory(checkout / "../shared/data")) return fs::canonical(checkout / "../shared/data");
  return {};
}

}  // namespace

const fs::path& corpus() { return corpus_folder; }

ThreadLimit::ThreadLimit(int threads) { limit_threads(threads); }
ThreadLimit::~ThreadLimit() { limit_threads(1); }

}  // namespace gambol::bench

int main(int count, char** words) {
  gambol::bench::limit_threads(1);
  gambol::bench::corpus_folder = gambol::bench::find_corpus(words[0]);
  benchmark::Initialize(&count, words);
  if (benchmark::ReportUnrecognizedArguments(count, words)) return 2;
  benchmark::AddCustomContext("data", gambol::bench::corpus().empty() ? "generated" : "real");
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  gambol::bench::thread_limit.reset();
  return 0;
}
