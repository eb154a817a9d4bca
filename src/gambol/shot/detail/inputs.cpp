#include "gambol/shot/detail/inputs.h"

#include "gambol/core/files.h"
#include "gambol/io/detail/inputs.h"

namespace gambol::detail {
namespace {

void require_other_clips(const std::filesystem::path& output, const std::filesystem::path& pattern) {
  std::error_code ignored;
  if (!std::filesystem::exists(output, ignored) || std::ranges::count(readable_extensions(), extension_of(output)) == 0)
    return;
  for (const std::filesystem::path& match : find_files(pattern))
    require_other_file(output, std::filesystem::is_directory(match, ignored) ? match / output.filename() : match,
                       "in the shot's library");
}

}  // namespace

void require_no_part_of(const Shot& shot, const std::filesystem::path& output) {
  for (const ShotCharacter& character : shot.characters)
    require_other_file(output, character.file, "a character of the shot");
  for (const ShotLibrary& library : shot.libraries)
    for (const ClipEntry& entry : library.spec.clips) require_other_clips(output, entry.files);
  for (const auto& table : shot.tables) require_other_file(output, table, "a table of the shot");
  if (shot.ground) require_other_file(output, shot.ground->file, "the shot's ground");
  for (const MeshParts& piece : shot.scenery) require_other_file(output, piece.file, "the shot's scenery");
  for (const Obstacle& obstacle : shot.obstacles)
    if (obstacle.mesh) require_other_file(output, obstacle.mesh->file, "an obstacle of the shot");
  for (const Crowd& crowd : shot.crowds)
    if (const auto* mesh = std::get_if<MeshParts>(&crowd.start))
      require_other_file(output, mesh->file, "what a crowd of the shot stands on");
}

}  // namespace gambol::detail
