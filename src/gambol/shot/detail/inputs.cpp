#include "gambol/shot/detail/inputs.h"

#include "gambol/io/detail/inputs.h"

namespace gambol::detail {

void require_no_part_of(const Shot& shot, const std::filesystem::path& output) {
  for (const ShotCharacter& character : shot.characters)
    require_other_file(output, character.file, "a character of the shot");
  for (const ShotLibrary& library : shot.libraries)
    for (const ClipEntry& entry : library.spec.clips) require_other_file(output, entry.files, "in the shot's library");
  if (shot.ground) require_other_file(output, shot.ground->file, "the shot's ground");
  for (const MeshParts& piece : shot.scenery) require_other_file(output, piece.file, "the shot's scenery");
  for (const Obstacle& obstacle : shot.obstacles)
    if (obstacle.mesh) require_other_file(output, obstacle.mesh->file, "an obstacle of the shot");
  for (const Crowd& crowd : shot.crowds)
    if (const auto* mesh = std::get_if<MeshParts>(&crowd.start))
      require_other_file(output, mesh->file, "what a crowd of the shot stands on");
}

}  // namespace gambol::detail
