#include "cli/input.h"

#include "cli/console.h"

namespace gambol::cli {

void InputFlags::add_convention_to(Command& command) {
  command.option("--unit", unit, "The file's unit, over what is found: m, cm, mm, in, or metres per unit")
      .option("--up", up, "The file's up axis, over what is found: y or z");
}

void InputFlags::add_reading_to(Command& command) {
  add_convention_to(command);
  command.flag("--native", native, "Keep the file's own units and axes")
      .option("--clip", clip, "Use only the clip with this name");
}

void InputFlags::add_to(Command& command) {
  add_reading_to(command);
  command.option("--agent", agents, "Use only these agents of a take: a name, a crowd or a pattern; may be repeated");
}

LoadOptions InputFlags::options() const {
  LoadOptions options{.native = native};
  if (unit) options.unit = parse_unit(*unit);
  if (up) options.up = parse_up_axis(*up);
  return options;
}

Character InputFlags::load(const std::filesystem::path& file) const {
  const std::optional<Take> take = load_take(file);
  try {
    Character character = take ? to_scene(*take, console()) : gambol::load(file, options(), console());
    if (!clip.empty()) character.clips = {character.clip(clip)};
    return character;
  } catch (const Error& error) {
    throw error.within({file});
  }
}

std::optional<Take> InputFlags::load_take(const std::filesystem::path& file) const {
  if (!is_take(file)) {
    if (!agents.empty()) throw Error({file}, "--agent picks from a take, and this is not one", "leave it out");
    return std::nullopt;
  }
  if (unit || up) throw Error({file}, "a take is always in metres with Y up", "leave out --unit and --up");
  Take take = gambol::load_take(file, console());
  if (!clip.empty() && clip != take.name())
    throw Error({file}, "there is no clip \"" + clip + "\"", "a take has one, \"" + take.name() + "\"");
  try {
    return agents.empty() ? std::move(take) : take.select(agents);
  } catch (const Error& error) {
    throw error.within({file});
  }
}

}  // namespace gambol::cli
