#pragma once

#include "gambol/io/detail/format.h"

namespace gambol::detail::obj {

[[nodiscard]] Character read(ReadJob& job);
void write(const WriteJob& job);

/// Fills in those of `character`'s materials that the MTL file `library` defines.
void read_materials(const std::filesystem::path& library, const ReadJob& job, Character& character);
/// Writes an MTL file and its pictures. `names` has one entry per material.
void write_materials(const std::filesystem::path& library, const Character& character,
                     const std::vector<std::string>& names);

/// `name` as it can stand at the end of a line, or `otherwise` if it is blank.
[[nodiscard]] std::string one_line(std::string_view name, std::string_view otherwise);

}  // namespace gambol::detail::obj
