#include "gambol/edit/loop.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/report.h"

#include "cli/clip_files.h"

namespace gambol::cli {
namespace {

struct Arguments {
  ClipFiles files;
  LoopOptions options;
  bool json = false;
};

int run(const Arguments& arguments) {
  Json loops = Json::array();
  std::string text;
  arguments.files.apply_to_clips([&](const Skeleton& skeleton, const Clip& clip) {
    Loop loop = make_loop(skeleton, clip, arguments.options);
    loops.push_back({{"clip", clip.name},
                     {"from", rounded(loop.from)},
                     {"to", rounded(loop.to)},
                     {"travel", {rounded(loop.travel.x()), rounded(loop.travel.y()), rounded(loop.travel.z())}},
                     {"turn", rounded(degrees(loop.turn))},
                     {"mismatch", rounded(loop.mismatch)}});
    text += fmt::format(
        "{}: {:.3f} to {:.3f} s, travels {:.2f} m and turns {:.0f} degrees; its ends were {:.1f} cm apart\n", clip.name,
        loop.from, loop.to, loop.travel.norm(), degrees(loop.turn), 100 * loop.mismatch);
    return std::move(loop.clip);
  });
  if (arguments.json)
    print_json({{"loops", loops}});
  else
    print_text("{}", text);
  return kDone;
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  LoopOptions& options = arguments.options;
  arguments.files.add_to(command);
  command.flag("--in-place", options.in_place, "Take out the root motion")
      .option("--from", options.from, "Look for the cycle after this time, in seconds")
      .option("--to", options.to, "Look for it before this time")
      .option("--shortest", options.shortest, "The least that it may last; 0.3 s unless given")
      .option("--longest", options.longest, "The most that it may last; 10 s unless given")
      .flag("--whole", options.whole, "Close the whole span, and look for nothing")
      .option("--repeat", options.repeats, "Write this many cycles")
      .flag("--json", arguments.json, "Print one JSON object");
  command.on_run([&arguments] { return run(arguments); });
}

const Registration registration("loop", "Find a clip's best cycle and close it", define);

}  // namespace
}  // namespace gambol::cli
