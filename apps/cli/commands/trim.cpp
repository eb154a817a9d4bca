#include "gambol/edit/trim.h"

#include <fmt/core.h>

#include "gambol/edit/glitches.h"

#include "cli/clip_files.h"

namespace gambol::cli {
namespace {

struct Arguments {
  ClipFiles files;
  std::optional<double> from;
  std::optional<double> to;
  std::string label;
  bool frames = false;
  bool skip_pose = false;
};

Clip trimmed_clip(const Arguments& arguments, const Skeleton& skeleton, const Clip& clip) {
  double from = clip.start(), to = clip.end();
  if (arguments.skip_pose) from = performance_start(Figure(skeleton), clip);
  if (!arguments.label.empty()) {
    const auto label = std::ranges::find(clip.labels, arguments.label, &Label::name);
    if (label == clip.labels.end())
      throw Error(fmt::format(R"(clip "{}" has no label "{}")", clip.name, arguments.label),
                  "`gambol label FILE` lists those that it has");
    from = label->from;
    to = label->to;
  }
  const double unit = arguments.frames ? 1 / clip.fps : 1;
  if (arguments.from) from = *arguments.from * unit;
  return trim(clip, from, arguments.to ? *arguments.to * unit : std::max(to, from));
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  arguments.files.add_to(command);
  command.option("--from", arguments.from, "Start at this time, in seconds")
      .option("--to", arguments.to, "End at this time")
      .flag("--frames", arguments.frames, "--from and --to are frames, with frame 0 at time 0")
      .option("--label", arguments.label, "Keep the span of the first label with this name")
      .flag("--skip-pose", arguments.skip_pose, "Start after the T-pose that a capture begins with");
  command.on_run([&arguments] {
    arguments.files.apply_to_clips(
        [&](const Skeleton& skeleton, const Clip& clip) { return trimmed_clip(arguments, skeleton, clip); });
    return kDone;
  });
}

const Registration registration("trim", "Cut a clip to a span of time, keeping its keys", define);

}  // namespace
}  // namespace gambol::cli
