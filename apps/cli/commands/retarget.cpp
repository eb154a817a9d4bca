#include "gambol/edit/retarget.h"

#include "cli/clip_files.h"
#include "cli/console.h"
#include "gambol/io/detail/inputs.h"
#include "gambol/io/joint_map_file.h"

namespace gambol::cli {
namespace {

struct Arguments {
  ClipFiles files;
  std::filesystem::path character;
  std::filesystem::path map;
  InputFlags character_flags;
};

int run(const Arguments& arguments) {
  detail::require_other_file(arguments.files.output, arguments.character, "the character, which would lose its clips");
  JointMap map = arguments.map.empty() ? JointMap() : read_joint_map(arguments.map);
  arguments.files.apply([&](const Character& source) {
    Character target = arguments.character_flags.load(arguments.character);
    try {
      return retarget(source, std::move(target), map, console());
    } catch (const Error& error) {
      const bool of_target = error.where().file.empty() && error.where().place == "target";
      throw of_target ? Error({arguments.character}, error.cause(), error.remedy()) : error;
    }
  });
  return kDone;
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  arguments.files.add_to(command);
  command.required("--to", arguments.character, "The character that is to play the motion")
      .option("--map", arguments.map, "A file that names the joints which are not found")
      .option("--to-unit", arguments.character_flags.unit, "As --unit, for the character")
      .option("--to-up", arguments.character_flags.up, "As --up, for the character");
  command.on_run([&arguments] { return run(arguments); });
}

const Registration registration("retarget", "Play a clip on another two-legged character", define);

}  // namespace
}  // namespace gambol::cli
