#include "gambol/diff/blend.h"

#include "cli/command.h"
#include "cli/console.h"
#include "cli/shares.h"

namespace gambol::cli {
namespace {

struct Arguments {
  std::filesystem::path first, second, output;
  double others = 0;
  std::vector<std::string> joints, limbs;
  BlendOptions options;
  std::optional<double> share;
};

int run(const Arguments& arguments) {
  BlendOptions options = arguments.options;
  const bool picks = !arguments.joints.empty() || !arguments.limbs.empty();
  const double amount = arguments.share.value_or(picks || options.cross ? 1 : 0.5);
  options.share = picks ? arguments.others : amount;
  for (const bool limb : {true, false})
    for (const std::string& word : limb ? arguments.limbs : arguments.joints) {
      auto [joint, share] = split_share(word, amount);
      options.joints.push_back({std::move(joint), share, limb});
    }
  Blend(arguments.first, arguments.second, console()).save(options, arguments.output, console());
  return kDone;
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  BlendOptions& options = arguments.options;
  command.required("A", arguments.first, "The revision to start from: BVH, glTF, GLB or FBX")
      .required("B", arguments.second, "The revision to fade towards")
      .required("-o,--output", arguments.output, "A, with its keys patched")
      .option("--amount,--weight", arguments.share,
              "How much of B, from 0 to 1; unless given, 0.5, or 1 with --joint, --limb or --cross")
      .option("--joint", arguments.joints, "Blend only these joints: NAME, or NAME=0.3")
      .option("--limb", arguments.limbs, "Likewise, each with all that hangs from it")
      .option("--others", arguments.others, "How much of B the joints get that are not named; 0 unless given")
      .option("--clip", options.clip, "Blend only this clip")
      .option("--from", options.from, "Blend only after this time, in seconds")
      .option("--to", options.to, "Blend only before this time")
      .option("--fade", options.fade, "Seconds to fade in and out, inside the span; 0.25 unless given")
      .flag("--cross", options.cross, "Start as A and end as B, crossing over in the span")
      .flag("--align", options.align, "Undo B's retime first, so that like poses are blended");
  command.on_run([&arguments] { return run(arguments); });
}

const Registration registration("blend", "Fade joints from one revision of a file to another", define);

}  // namespace
}  // namespace gambol::cli
