#include "gambol/edit/mirror_clip.h"

#include "cli/clip_files.h"

namespace gambol::cli {
namespace {

Character mirrored(Character character) {
  std::vector<Clip> clips;
  clips.reserve(character.clips.size());
  for (const Clip& clip : character.clips) clips.push_back(mirror_clip(character, clip));
  character.clips = std::move(clips);
  return character;
}

void define(Command& command) {
  auto& files = command.arguments<ClipFiles>();
  files.add_to(command);
  command.on_run([&files] {
    files.apply(mirrored);
    return kDone;
  });
}

const Registration registration("mirror", "Swap left and right in a clip", define);

}  // namespace
}  // namespace gambol::cli
