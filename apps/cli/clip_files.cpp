#include "cli/clip_files.h"

#include "cli/console.h"
#include "gambol/core/files.h"
#include "gambol/io/label_file.h"

namespace gambol::cli {

void ClipFiles::add_to(Command& command) {
  command.required("IN", input, "Any animation").required("-o,--output", output, "The file to write");
  flags.add_convention_to(command);
  command.option("--clip", flags.clip, "Use only the clip with this name");
}

void ClipFiles::apply(const std::function<Character(Character)>& tool) const {
  require_writable(output);
  Character character = flags.load(input);
  attach_labels(input, character.clips);
  try {
    (void)character.clip();
    character = tool(std::move(character));
  } catch (const Error& error) {
    throw error.where().file.empty() ? error.within({input}) : error;
  }
  // Labels go to the label file alone, where `gambol label` can change them.
  std::vector<Clip> labelled;
  labelled.reserve(character.clips.size());
  for (Clip& clip : character.clips) labelled.push_back({.name = clip.name, .labels = std::exchange(clip.labels, {})});
  if (extension_of(output) == ".bvh") labelled.resize(1);
  save(character, output, {}, console());
  write_labels(output, labelled);
}

void ClipFiles::apply_to_clips(const std::function<Clip(const Skeleton&, const Clip&)>& tool) const {
  apply([&](Character character) {
    for (Clip& clip : character.clips) clip = tool(character.skeleton, clip);
    return character;
  });
}

}  // namespace gambol::cli
