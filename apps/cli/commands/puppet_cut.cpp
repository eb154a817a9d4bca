#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/cut_flags.h"
#include "gambol/core/files.h"
#include "gambol/draw/picture_file.h"
#include "gambol/puppet/photo.h"

namespace gambol::cli {
namespace {

struct Arguments {
  std::filesystem::path input;
  std::filesystem::path output;
  std::filesystem::path background;
  CutFlags flags;
  bool crop = false;
  bool json = false;
};

int run(const Arguments& arguments) {
  for (const auto& file : {arguments.output, arguments.background})
    if (!file.empty() && extension_of(file) != ".png")
      throw Error({file}, "a cut-out is written as PNG", "end the name in .png");
  puppet::Cutter cutter(puppet::load_photo(arguments.input));
  const Picture& photo = cutter.photo();
  puppet::Cutout cutout;
  try {
    cutout = cutter.finish(arguments.flags.hints(photo), console());
  } catch (const Error& error) {
    throw error.within({arguments.input});
  }
  write_file(arguments.output, encode_png(arguments.crop ? cutout.figure : with_figure_in_alpha(photo, cutout)));
  if (!arguments.background.empty()) write_file(arguments.background, encode_png(without_figure(photo, cutout)));
  if (arguments.json)
    print_json({{"size", {photo.width(), photo.height()}},
                {"box", {cutout.left, cutout.top, cutout.figure.width(), cutout.figure.height()}}});
  return kDone;
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  command.required("IMAGE", arguments.input, "A PNG or JPEG of a drawing")
      .required("-o,--output", arguments.output, "A .png: the upright picture, with the figure in its alpha")
      .option("--hole", arguments.background, "Also write a .png of the page with the figure painted out")
      .flag("--crop", arguments.crop, "Write only the part of the picture that holds the figure")
      .flag("--json", arguments.json, "Print the picture's size and the figure's box");
  arguments.flags.add_to(command);
  command.on_run([&arguments] { return run(arguments); });
}

const Registration group("puppet", "Turn a photo of a drawing into a moving film");
const Registration registration("puppet cut", "Cut the figure out of a photo of a drawing", define);

}  // namespace
}  // namespace gambol::cli
