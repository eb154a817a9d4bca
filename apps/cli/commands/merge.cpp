#include "gambol/diff/merge.h"

#include <fmt/core.h>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/shares.h"
#include "gambol/diff/git.h"
#include "gambol/diff/resolutions.h"

namespace gambol::cli {
namespace {

struct Arguments {
  std::filesystem::path base, ours, theirs, output, resolutions, saved;
  std::string prefer;
  std::vector<std::string> as_ours, as_theirs, as_mix;
  MergeOptions options;
  bool json = false;
};

void print(const Merge& merge, const std::filesystem::path& output) {
  for (int number = 1; const Conflict& conflict : merge.conflicts()) {
    std::string outcome = conflict.settled ? fmt::format("{:g}% theirs", 100 * *conflict.settled) : "CONFLICT";
    if (conflict.settled == kOurs) outcome = "ours";
    if (conflict.settled == kTheirs) outcome = "theirs";
    print_text("{:>3}  {:<10} {}\n", number++, outcome, describe(conflict));
  }
  const std::size_t open = merge.unsettled();
  if (open == 0) return print_text("Merged into {}\n", output.string());
  print_text(
      "{} {} open, and {} has ours there. Settle {} with --ours, --theirs or --mix and a number, or with --prefer.\n",
      open, open == 1 ? "conflict is" : "conflicts are", output.string(), open == 1 ? "it" : "each");
}

int run(Arguments arguments) {
  std::optional<GitConflict> stages;
  if (arguments.ours.empty()) {
    stages.emplace(arguments.base);
    std::tie(arguments.base, arguments.ours, arguments.theirs) = std::tie(stages->base, stages->ours, stages->theirs);
    if (arguments.output.empty()) arguments.output = std::filesystem::proximate(stages->output);
    arguments.options.self_contained = true;
  }
  if (arguments.theirs.empty() || arguments.output.empty())
    throw Error(arguments.theirs.empty() ? "THEIRS is required" : "--output is required",
                "write BASE OURS THEIRS -o OUT");
  Merge merge(arguments.base, arguments.ours, arguments.theirs, arguments.options, console());
  if (!arguments.resolutions.empty()) load_resolutions(merge, arguments.resolutions, console());
  for (const std::string& selector : arguments.as_ours) settle_selected(merge, selector, kOurs);
  for (const std::string& selector : arguments.as_theirs) settle_selected(merge, selector, kTheirs);
  for (const std::string& word : arguments.as_mix) {
    const auto [selector, share] = split_share(word, 0.5);
    settle_selected(merge, selector, share);
  }
  if (!arguments.prefer.empty()) merge.prefer(arguments.prefer == "ours" ? kOurs : kTheirs);
  merge.save(arguments.output, console());
  if (!arguments.saved.empty()) save_resolutions(merge, arguments.saved);
  if (arguments.json)
    fmt::print("{}", resolutions_json(merge));
  else
    print(merge, arguments.output);
  return merge.unsettled() == 0 ? kDone : kCheckFailed;
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  command
      .required("BASE", arguments.base,
                "The revision that both sides started from; an empty file if there is none. "
                "Alone: a file that git has left in conflict")
      .option("OURS", arguments.ours, "Our revision: BVH, glTF, GLB or FBX")
      .option("THEIRS", arguments.theirs, "Their revision")
      .option("-o,--output", arguments.output, "The file to write; it may be OURS")
      .choice("--prefer", arguments.prefer, {"ours", "theirs"}, "Settle all remaining conflicts this way")
      .option("--ours", arguments.as_ours, "Settle these as ours: a number, or names such as Run/LeftArm/rotation@0.7")
      .option("--theirs", arguments.as_theirs, "Settle these as theirs")
      .option("--mix", arguments.as_mix, "Settle these as a mix: half of each, or as 2=0.3, 30% of theirs")
      .option("--resolutions", arguments.resolutions, "Settle conflicts as this saved file says")
      .option("--save-resolutions", arguments.saved, "Write the conflicts to a file that can be filled in")
      .option("--fade", arguments.options.fade, "Seconds in which an edit returns beside a conflict; 0.25 unless given")
      .flag("--self-contained", arguments.options.self_contained, "Write nothing beside a .gltf")
      .flag("--json", arguments.json, "Print one JSON object");
  command.on_run([&arguments] { return run(arguments); });
}

const Registration registration("merge", "Combine two revisions of a file that were made from one base", define);

}  // namespace
}  // namespace gambol::cli
