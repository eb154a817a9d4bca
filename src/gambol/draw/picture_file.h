#pragma once

#include <string>
#include <string_view>

#include "gambol/draw/picture.h"

namespace gambol {

/// The pixels of any kind of PNG or JPEG, as they are stored: an EXIF orientation is not applied.
/// Other formats are refused by name, and so are damaged files.
[[nodiscard]] Picture decode_picture(std::string_view bytes);

/// Packs a photo several times faster than `save_png`, on all threads. Flat artwork comes out larger.
[[nodiscard]] std::string encode_png(const Picture& picture);
/// Alpha is dropped.
[[nodiscard]] std::string encode_jpeg(const Picture& picture, int quality = 92);

}  // namespace gambol
