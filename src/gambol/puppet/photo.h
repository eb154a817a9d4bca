#pragma once

#include <filesystem>
#include <string_view>

#include "gambol/draw/picture.h"

namespace gambol::puppet {

/// A PNG or JPEG, turned upright as its EXIF orientation says.
[[nodiscard]] Picture decode_photo(std::string_view bytes);
[[nodiscard]] Picture load_photo(const std::filesystem::path& file);

}  // namespace gambol::puppet
