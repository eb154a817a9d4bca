#pragma once

#include <string_view>

#include "gambol/correct/mesh_shot.h"

namespace gambol::detail {

/// Whether `save_mesh_shot` writes this: a cache, a pattern of OBJ or PLY files, or one such file.
[[nodiscard]] bool holds_plain_frames(const std::filesystem::path& output);

/// Each file that `save_mesh_shot` would write.
[[nodiscard]] std::vector<std::filesystem::path> files_to_write(const MeshShot& shot,
                                                                const std::filesystem::path& output);

/// `save_mesh_shot`. If `output` is one OBJ and no pattern, it ends with the comment lines in `ending`.
void save_with_ending(const MeshShot& shot, const std::filesystem::path& output, std::string_view ending,
                      const Monitor& monitor);

}  // namespace gambol::detail
