#pragma once

#include <filesystem>
#include <string>

#include "gambol/puppet/handles.h"

namespace gambol::puppet {

/// `{"gambol": 1, "handles": [{"name": "tail", "at": [40, 90], "floppy": 0.5}], "bones": [["hips", "tail"]]}`.
[[nodiscard]] Handles load_handles(const std::filesystem::path& file);
/// What `load_handles` reads back exactly.
[[nodiscard]] std::string handles_json(const Handles& handles);

}  // namespace gambol::puppet
