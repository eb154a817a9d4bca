#include "cli/console.h"
#include "cli/input.h"
#include "gambol/core/files.h"
#include "gambol/io/add_clips.h"
#include "gambol/io/label_file.h"
#include "gambol/rig/resample.h"

namespace gambol::cli {
namespace {

struct Arguments {
  std::filesystem::path input;
  std::filesystem::path output;
  std::filesystem::path flagged_output;
  std::vector<std::filesystem::path> added;
  std::optional<double> fps;
  InputFlags flags;
  bool relative_positions = false;
  bool outside_files = false;
};

/// Labels that are stored beside the input go beside the output.
void copy_label_file(const Arguments& arguments, std::vector<Clip> clips) {
  if (!std::filesystem::exists(label_file_of(arguments.input))) return;
  for (Clip& clip : clips) clip.labels = read_labels(arguments.input, clip.name);
  write_labels(arguments.output, clips);
}

int convert_take(const Arguments& arguments, const Take& take) {
  if (!arguments.added.empty())
    throw Error({arguments.input}, "clips cannot be added to a take", "convert it to a .glb first");
  if (arguments.fps)
    save_take(Take({take.name(), *arguments.fps, take.agents(), take.scenery(), take.shard()}), arguments.output,
              console());
  else
    save_take(take, arguments.output, console());
  return kDone;
}

int run(const Arguments& arguments) {
  if (is_take(arguments.input))
    require_take_writable(arguments.output);
  else if (extension_of(arguments.output) == ".take")
    throw Error({arguments.output}, "a take is made of a solved shot, not of an animation",
                "use `gambol solve SHOT -o OUT.take`");
  else
    require_writable(arguments.output);
  if (const std::optional<Take> take = arguments.flags.load_take(arguments.input))
    return convert_take(arguments, *take);
  LoadOptions options = arguments.flags.options();
  options.relative_positions = arguments.relative_positions;
  options.outside_files = arguments.outside_files;
  Character character = load(arguments.input, options, console());
  for (const auto& file : arguments.added) add_clips(character, file, options, console());
  try {
    if (!arguments.flags.clip.empty()) character.clips = {character.clip(arguments.flags.clip)};
    if (arguments.fps)
      for (Clip& clip : character.clips) clip = resampled(clip, *arguments.fps);
  } catch (const Error& error) {
    throw error.within({arguments.input});
  }
  save(character, arguments.output, {}, console());
  copy_label_file(arguments, std::move(character.clips));
  return kDone;
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  command.required("IN", arguments.input, "The file to read")
      .option("OUT", arguments.output, "The file to write")
      .option("-o,--output", arguments.flagged_output, "OUT, as other commands take it")
      .option("--add", arguments.added, "Add this file's clips, bound by joint name; may be repeated")
      .option("--fps", arguments.fps, "Resample every clip at this rate")
      .flag("--relative-positions", arguments.relative_positions, "BVH positions add to OFFSET and do not replace it")
      .flag("--outside-files", arguments.outside_files, "Let a model use data and pictures outside its own folder");
  arguments.flags.add_to(command);
  command.on_run([&arguments] {
    if (!arguments.output.empty() && !arguments.flagged_output.empty())
      throw Error({arguments.output}, "both this and -o name the file to write", "give one; --add takes more clips");
    if (arguments.output.empty()) arguments.output = arguments.flagged_output;
    if (arguments.output.empty()) throw Error("OUT is required", "see `gambol convert --help`");
    return run(arguments);
  });
}

const Registration registration("convert", "Write a file or a take in another format, keeping every key", define);

}  // namespace
}  // namespace gambol::cli
