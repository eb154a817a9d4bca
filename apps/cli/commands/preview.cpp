#include "gambol/draw/preview.h"

#include "cli/console.h"
#include "cli/input.h"
#include "cli/picture_size.h"

namespace gambol::cli {
namespace {

struct Arguments {
  std::filesystem::path input;
  std::filesystem::path output;
  InputFlags flags;
  PreviewOptions options;
  std::optional<std::string> size;
  std::string view = "three-quarter";
  bool plain = false;
};

void define(Command& command) {
  static const std::vector<std::string> views = {"three-quarter", "side", "front", "top"};  // In the order of View.
  auto& arguments = command.arguments<Arguments>();
  PreviewOptions& options = arguments.options;
  command.required("FILE", arguments.input, "The animation to draw")
      .required("-o,--output", arguments.output, "A .png picture, or a .gif or .mp4 film")
      .option("--from", options.from, "Start at this time, in seconds")
      .option("--to", options.to, "End at this time")
      .option("--time", options.time, "Draw the one pose at this time, or centre the sheet on it")
      .flag("--sheet", options.sheet, "Draw close-ups of consecutive frames")
      .option("--count", options.count, "The most poses in an overview or a sheet")
      .option("--fps", options.fps, "Frames a second in a film or a sheet")
      .option("--size", arguments.size, "Pixels, such as 1280x720")
      .choice("--view", arguments.view, views, "Where the camera stands")
      .option("--follow", options.follow, "Keep this agent, crowd or node in view")
      .flag("--bones", options.bones, "Draw bones in place of meshes")
      .flag("--no-captions", arguments.plain, "Leave out all text");
  arguments.flags.add_to(command);
  command.on_run([&arguments, &options] {
    if (arguments.size) std::tie(options.width, options.height) = parse_size(*arguments.size);
    options.view = static_cast<View>(std::ranges::find(views, arguments.view) - views.begin());
    options.captions = !arguments.plain;
    if (const std::optional<Take> take = arguments.flags.load_take(arguments.input))
      save_preview(*take, arguments.output, options, console());
    else
      save_preview(arguments.flags.load(arguments.input), arguments.output, options, console());
    return kDone;
  });
}

const Registration registration("preview", "Draw a picture or film of an animation, with no display or GPU", define);

}  // namespace
}  // namespace gambol::cli
