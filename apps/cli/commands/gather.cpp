#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "cli/console.h"
#include "gambol/core/files.h"
#include "gambol/io/take_file.h"

namespace gambol::cli {
namespace {

struct Arguments {
  std::vector<std::filesystem::path> parts;
  std::filesystem::path output;
  bool json = false;
};

int run(const Arguments& arguments) {
  require_take_writable(arguments.output);
  std::vector<Take> parts;
  std::vector<std::string> sources;
  for (const std::filesystem::path& pattern : arguments.parts) {
    // Not every shell expands patterns, and a farm may make more parts than a command line holds.
    const std::vector<std::filesystem::path> files = find_files(pattern);
    for (const std::filesystem::path& file : files.empty() ? std::vector{pattern} : files) {
      parts.push_back(load_take(file, console()));
      sources.push_back(file.string());
    }
  }
  const Take whole = gather(parts, sources);
  save_take(whole, arguments.output, console());
  if (arguments.json)
    print_json({{"output", arguments.output.string()}, {"shards", parts.size()}, {"agents", whole.agents().size()}});
  else
    print_text("{}: {} agents from {} shards\n", arguments.output.string(), whole.agents().size(), parts.size());
  return kDone;
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  command.required("PARTS", arguments.parts, "The .take of every shard, in any order")
      .required("-o,--output", arguments.output, "The whole .take, or any format that a take exports to")
      .flag("--json", arguments.json, "Print one JSON object");
  command.on_run([&arguments] { return run(arguments); });
}

const Registration registration("gather", "Join the takes of a shot's shards into one", define);

}  // namespace
}  // namespace gambol::cli
