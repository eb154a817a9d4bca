#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "cli/console.h"
#include "gambol/fetch/cmu.h"

namespace gambol::cli {
namespace {

struct Arguments {
  std::string collection;
  std::filesystem::path folder = "cmu";
  FetchOptions options;
  bool json = false;
};

int run(const Arguments& arguments) {
  if (arguments.collection != "cmu")
    throw Error(fmt::format("there is no collection \"{}\"", arguments.collection), "use `gambol fetch cmu`");
  // First, since a run that fails halfway leaves clips too.
  fmt::print(arguments.json ? stderr : stdout,
             "CMU Graphics Lab Motion Capture Database, subject 16, as converted to BVH by Bruce Hahne (cgspeed.com).\n"
             "Terms: \"{}\"\nCredit: \"{}\"\n",
             kCmuTerms, kCmuCredit);
  std::fflush(stdout);
  const FetchResult result = fetch_cmu(arguments.folder, arguments.options, console());
  const std::size_t downloaded = result.downloaded.size(), already_there = result.already_there.size();
  if (arguments.json)
    print_json({{"folder", arguments.folder.string()},
                {"downloaded", downloaded},
                {"already_there", already_there},
                {"terms", kCmuTerms},
                {"credit", kCmuCredit}});
  else
    fmt::print("\n{} clips are in {}: {} downloaded, {} already there.\n", downloaded + already_there,
               arguments.folder.string(), downloaded, already_there);
  return kDone;
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  command.required("COLLECTION", arguments.collection, "cmu: 58 walks, runs and jumps of one performer, 14 MB")
      .option("FOLDER", arguments.folder, "Where the clips go; cmu if not given")
      .option("--from", arguments.options.from, "A mirror's address, in place of the pinned one")
      .flag("--json", arguments.json, "Print the result as JSON");
  command.on_run([&arguments] { return run(arguments); });
}

const Registration registration("fetch", "Download real motion capture to try Gambol on", define);

}  // namespace
}  // namespace gambol::cli
