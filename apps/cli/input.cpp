#include "cli/input.h"

#include "cli/console.h"

namespace gambol::cli {

void InputFlags::add_convention_to(Command& command) {
  command.option("--unit", unit, "The file's unit, over what is found: m, cm, mm, in, or metres per unit")
      .option("--up", up, "The file's up axis, over what is found: y or z");
}

void InputFlags::add_to(Command& command) {
  add_convention_to(command);
  command.flag("--native", native, "Keep the file's own units and axes")
      .option("--clip", clip, "Use only the clip with this name");
}

LoadOptions InputFlags::options() const {
  LoadOptions options{.native = native};
  if (unit) options.unit = parse_unit(*unit);
  if (up) options.up = parse_up_axis(*up);
  return options;
}

Character InputFlags::load(const std::filesystem::path& file) const {
  Character character = gambol::load(file, options(), console());
  try {
    if (!clip.empty()) character.clips = {character.clip(clip)};
  } catch (const Error& error) {
    throw error.within({file});
  }
  return character;
}

}  // namespace gambol::cli
