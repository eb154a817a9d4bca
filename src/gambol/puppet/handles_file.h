#pragma once

#include <filesystem>
#include <string>

#include "gambol/puppet/handles.h"

namespace gambol::detail {
class JsonValue;
}

namespace gambol::puppet {

/// `{"gambol": 1, "handles": [{"name": "tail", "at": [40, 90], "floppy": 0.5}], "bones": [["hips", "tail"]]}`.
[[nodiscard]] Handles load_handles(const std::filesystem::path& file);
/// The same object, from within another file.
[[nodiscard]] Handles read_handles(const gambol::detail::JsonValue& object);
/// What `load_handles` reads back exactly.
[[nodiscard]] std::string handles_json(const Handles& handles);

}  // namespace gambol::puppet
