#include "cli/cluster.h"

#include <chrono>
#include <cstdlib>
#include <sstream>

#include "cli/console.h"
#include "gambol/core/detail/process.h"
#include "gambol/core/files.h"
#include "gambol/core/text.h"
#include "gambol/shot/detail/parcel.h"

namespace gambol::cli {
namespace {

namespace fs = std::filesystem;

// Imports gambol from the folder in its first argument, if that is not empty, and nothing from the working folder.
constexpr std::string_view kImportPackage = R"(
import importlib.util, sys
sys.path = [folder for folder in sys.path if folder]
if sys.argv[1]:
    spec = importlib.util.spec_from_file_location("gambol", sys.argv[1] + "/__init__.py")
    sys.modules["gambol"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["gambol"])
import gambol
)";
constexpr std::string_view kRequireDask = R"(sys.exit(0 if importlib.util.find_spec("distributed") else 3))";
constexpr int kNoDask = 3;
constexpr std::string_view kRunRelay = "import gambol._relay; sys.exit(gambol._relay.main(*sys.argv[2:]))";

fs::path folder_of_program() {
  std::error_code unknown;
  return fs::read_symlink("/proc/self/exe", unknown).parent_path();
}

/// The package that came with this program: in a build tree, a .deb or a wheel. Empty leaves it to Python.
std::string package_beside(const fs::path& program_folder) {
  std::error_code ignored;
  if (!program_folder.empty())
    for (const char* place : {"python/gambol", "lib/python3/dist-packages/gambol", "."})
      if (const fs::path folder = program_folder.parent_path() / place; fs::exists(folder / "_relay.py", ignored))
        return folder.string();
  return {};
}

std::vector<std::string> interpreters_to_try(const fs::path& program_folder) {
  if (const char* given = std::getenv("GAMBOL_PYTHON"); given != nullptr && *given != '\0') return {given};
  std::vector<std::string> interpreters = {"python3", "python"};
  std::error_code ignored;
  for (const fs::path& file : {program_folder / "python3", fs::path("/usr/bin/python3")})
    if (file.is_absolute() && fs::exists(file, ignored)) interpreters.push_back(file.string());
  return interpreters;
}

/// The first Python that has both the package and Dask.
std::string find_interpreter(const fs::path& program_folder, const std::string& package) {
  const FilePosition where{.place = "--scheduler"};
  const std::vector<std::string> interpreters = interpreters_to_try(program_folder);
  std::optional<Error> no_dask, no_package;
  for (const std::string& python : interpreters) {
    detail::ProcessResult probe;
    try {
      probe = detail::run_process({python, "-c", fmt::format("{}{}", kImportPackage, kRequireDask), package}, {},
                                  console());
    } catch (const Error&) {
      continue;
    }
    if (probe.exit_code == 0) return python;
    if (probe.exit_code == kNoDask && !no_dask)
      no_dask.emplace(where, "it needs Dask, which " + python + " does not have",
                      "install Debian's python3-distributed, or pip's distributed; or set GAMBOL_PYTHON to a Python "
                      "that has it");
    else if (!no_package)
      no_package.emplace(where, fmt::format("{} cannot import Gambol's Python package ({})", python, probe.reason()),
                         "install the package and numpy, or build with -DGAMBOL_PYTHON=ON; GAMBOL_PYTHON may name "
                         "another Python");
  }
  if (no_dask || no_package) throw Error(no_dask ? *no_dask : *no_package);
  throw Error(where, "it needs Python, and none of these can be run: " + listed(interpreters),
              "install Python 3.11 or later, or set GAMBOL_PYTHON to its path");
}

/// The shot and then each library's graph, each after a line with its size.
std::string parcels_for(const Shot& shot, const SolveOptions& options, const fs::path& graph_cache) try {
  std::vector<std::string> parcels(1 + shot.libraries.size());
  for (const int library : detail::libraries_in_use(shot))
    parcels[1 + library] = detail::pack_graph(build_graph(shot.libraries[library], graph_cache, console()));
  parcels[0] = detail::pack_shot({read_file(shot.file), shot.file}, shot, options, console());
  std::string bytes;
  for (const std::string& parcel : parcels) bytes.append(fmt::format("{}\n", parcel.size())).append(parcel);
  return bytes;
} catch (const Error& error) {
  throw error.within({shot.file});
}

/// Ctrl-C reaches Python too, which needs a moment to clear the cluster.
Monitor with_time_to_clear_up() {
  using Clock = std::chrono::steady_clock;
  return {.should_stop = [deadline = Clock::time_point::max()]() mutable {
    if (console().should_stop()) deadline = std::min(deadline, Clock::now() + std::chrono::seconds(5));
    return Clock::now() > deadline;
  }};
}

/// Passes on what the relay said, among the lines that Dask logs.
void pass_on_messages(const detail::ProcessResult& result) {
  constexpr std::string_view kWarning = "gambol warning: ", kError = "gambol error: ";
  std::istringstream lines(result.errors);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(kWarning)) console().warn({}, trimmed(line.substr(kWarning.size())));
    if (line.starts_with(kError)) throw Error(std::string(trimmed(line.substr(kError.size()))), "");
  }
  if (result.exit_code != 0)
    throw Error({.place = "--scheduler"}, "Dask failed: " + result.reason(), "look at the cluster's logs");
}

}  // namespace

SolvedShot solve_on_cluster(const Shot& shot, const SolveOptions& options, const fs::path& graph_cache,
                            const std::string& address, std::optional<int> tasks) {
  const fs::path program_folder = folder_of_program();
  const std::string package = package_beside(program_folder), python = find_interpreter(program_folder, package);
  const std::string parcels = parcels_for(shot, options, graph_cache);
  console().progress("solving on " + address, 0);
  const detail::ProcessResult result =
      detail::run_process({python, "-c", fmt::format("{}{}", kImportPackage, kRunRelay), package, address,
                           std::to_string(tasks.value_or(0)), std::to_string(detail::most_shards(shot))},
                          parcels, with_time_to_clear_up());
  console().progress("solving on " + address, 1);
  pass_on_messages(result);
  return detail::unpack_solved(result.output);
}

}  // namespace gambol::cli
