#include "cli/console.h"
#include "cli/picture_size.h"
#include "cli/puppet_flags.h"
#include "gambol/core/files.h"
#include "gambol/puppet/puppet_export.h"

namespace gambol::cli {
namespace {

struct Arguments {
  PuppetFlags flags;
  std::filesystem::path output;
  puppet::ExportOptions options;
  std::optional<std::string> size;
  std::string framing = "auto";
};

void define(Command& command) {
  static const std::vector<std::string> framings = {"auto", "page", "figure", "follow"};  // In the order of Framing.
  auto& arguments = command.arguments<Arguments>();
  puppet::ExportOptions& options = arguments.options;
  command
      .required("-o,--output", arguments.output,
                "A film (.mp4, .webm, .gif), a still (.png, .jpg), frames (FOLDER/ or NAME-####.png) or a skinned .glb")
      .option("--take", options.take, "Which take; by default the last, and all in a .glb")
      .option("--size", arguments.size, "Pixels, such as 1280x720")
      .option("--height", options.height, "Pixels, with the width that fits")
      .choice("--framing", arguments.framing, framings, "What is in view")
      .option("--fps", options.fps, "Frames a second")
      .option("--from", options.from, "The film's first moment, in seconds")
      .option("--to", options.to, "Its last")
      .option("--time", options.time, "The moment of a still")
      .flag("--whiten", options.whiten, "Take the photo's shadows and tint out of the drawing");
  arguments.flags.add_to(command);
  command.on_run([&arguments, &options] {
    const bool still = puppet::names_a_still(arguments.output);
    if (arguments.size) std::tie(options.width, options.height) = parse_size(*arguments.size);
    options.framing = static_cast<puppet::Framing>(std::ranges::find(framings, arguments.framing) - framings.begin());
    using enum PuppetFlags::Walk;
    const std::string extension = extension_of(arguments.output);
    const bool mesh = extension == ".glb" || extension == ".gltf";
    const puppet::Puppet made = arguments.flags.make(mesh ? IfHuman : options.time || !still ? Always : Never);
    if (!arguments.flags.background.empty()) options.backdrop = made.backdrop;
    try {
      export_puppet(made, arguments.output, options, console());
    } catch (const Error& error) {
      throw error.where().place.empty() ? error : error.within({arguments.flags.input});
    }
    return kDone;
  });
}

const Registration registration("puppet render", "Make a film of a puppet, or make a drawing walk", define);

}  // namespace
}  // namespace gambol::cli
