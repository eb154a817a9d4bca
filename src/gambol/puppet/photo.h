#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "gambol/draw/picture.h"

namespace gambol::puppet {

/// A PNG or JPEG, turned upright as its EXIF orientation says.
[[nodiscard]] Picture decode_photo(std::string_view bytes);
[[nodiscard]] Picture load_photo(const std::filesystem::path& file);

/// A photo that `decode_photo` takes, with the same pixels, but with nothing of where, when and by whom it was taken.
[[nodiscard]] std::string without_metadata(std::string_view bytes);

}  // namespace gambol::puppet
