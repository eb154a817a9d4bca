#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/clip_files.h"
#include "cli/console.h"
#include "cli/report.h"
#include "gambol/io/label_file.h"

namespace gambol::cli {
namespace {

struct Arguments {
  ClipFiles files;
  std::optional<std::string> add;
  std::optional<std::string> remove;
  std::optional<double> from, to, peak, time;
  bool json = false;
};

void change(const Arguments& arguments, Character& character) {
  const std::string& name = arguments.files.flags.clip;
  const Clip* chosen = &character.clip(name);
  if (arguments.add && name.empty() && character.clips.size() > 1)
    throw Error(fmt::format("there are {} clips in it", character.clips.size()), "pick one with --clip");
  int removed = 0;
  for (Clip& clip : character.clips) {
    if (!name.empty() && &clip != chosen) continue;
    if (arguments.remove) removed += remove_labels(clip, *arguments.remove, arguments.time);
    if (arguments.add)
      add_label(clip, {*arguments.add, arguments.from.value_or(clip.start()), arguments.to.value_or(clip.end()),
                       arguments.peak});
  }
  if (arguments.remove && removed == 0)
    throw Error(
        fmt::format("there is no such label \"{}\" beside it", *arguments.remove),
        "`gambol label FILE` lists the labels; one that is inside the file can be removed from a copy, with -o");
}

/// Changes the label file beside the input, and returns all the labels that the input then has.
std::vector<Clip> change_in_place(const Arguments& arguments) {
  const std::filesystem::path& file = arguments.files.input;
  Character character = load(file, arguments.files.flags.options(), console());
  std::vector<Clip> clips;
  clips.reserve(character.clips.size());
  for (Clip& clip : character.clips) clips.push_back({.name = clip.name, .labels = std::exchange(clip.labels, {})});
  attach_labels(file, character.clips);
  try {
    change(arguments, character);
    const Clip& chosen = character.clip(arguments.files.flags.clip);
    if (!arguments.files.flags.clip.empty())
      std::erase_if(clips, [&](const Clip& clip) { return clip.name != chosen.name; });
  } catch (const Error& error) {
    throw error.within({file});
  }
  if (arguments.add || arguments.remove) write_labels(file, character.clips);
  attach_labels(file, clips);
  return clips;
}

std::vector<Clip> change_a_copy(const Arguments& arguments) {
  std::vector<Clip> clips;
  arguments.files.apply([&](Character character) {
    change(arguments, character);
    clips = character.clips;
    return character;
  });
  return clips;
}

int run(const Arguments& arguments) {
  if ((!arguments.add && (arguments.from || arguments.to || arguments.peak)) || (!arguments.remove && arguments.time))
    throw Error("a time is given, but no label",
                "use --from, --to and --peak with --add NAME, and --time with --remove NAME");
  Json labels = Json::array();
  for (const Clip& clip : arguments.files.output.empty() ? change_in_place(arguments) : change_a_copy(arguments))
    for (const Label& label : clip.labels) {
      labels.push_back(
          {{"clip", clip.name}, {"name", label.name}, {"from", rounded(label.from)}, {"to", rounded(label.to)}});
      if (label.peak) labels.back()["peak"] = rounded(*label.peak);
      if (!arguments.json)
        print_text("{}: {} from {:g} to {:g} s{}\n", clip.name, label.name, label.from, label.to,
                   label.peak ? fmt::format(", peak at {:g} s", *label.peak) : "");
    }
  if (arguments.json)
    print_json({{"labels", labels}});
  else if (labels.empty())
    print_text("no labels\n");
  return kDone;
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  command.required("FILE", arguments.files.input, "Any animation; its labels are in FILE.labels.json")
      .option("--add,--name", arguments.add, "Add a label with this name")
      .option("--from", arguments.from, "When it starts, in seconds; the clip's start unless given")
      .option("--to", arguments.to, "When it ends; the clip's end unless given")
      .option("--peak", arguments.peak, "Its key moment; found from the motion unless given")
      .option("--remove", arguments.remove, "Remove the labels with this name")
      .option("--time", arguments.time, "Remove only those that hold this time")
      .option("-o,--output", arguments.files.output, "Label a copy, and leave FILE's labels as they are")
      .option("--clip", arguments.files.flags.clip, "Use only the clip with this name")
      .flag("--json", arguments.json, "Print one JSON object");
  arguments.files.flags.add_convention_to(command);
  command.on_run([&arguments] { return run(arguments); });
}

const Registration registration("label", "List, add and remove the labels stored beside a clip", define);

}  // namespace
}  // namespace gambol::cli
