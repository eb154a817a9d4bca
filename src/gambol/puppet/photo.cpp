#include "gambol/puppet/photo.h"

#include <libexif/exif-data.h>

#include <memory>

#include "gambol/core/error.h"
#include "gambol/core/files.h"
#include "gambol/draw/picture_file.h"
#include "gambol/puppet/detail/cut/pixels.h"

namespace gambol::puppet {
namespace {

std::size_t big_endian_at(std::string_view bytes, std::size_t at, int count) {
  std::size_t value = 0;
  for (const char byte : bytes.substr(at, count)) value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

/// The EXIF block with its header, or nothing. libexif gives up at JPEG segments that it doesn't know.
std::string exif_block(std::string_view bytes) {
  const std::string header("Exif\0\0", 6);
  if (bytes.starts_with("\x89PNG")) {
    for (std::size_t at = 8; at + 12 <= bytes.size(); at += 12 + big_endian_at(bytes, at, 4))
      if (bytes.substr(at + 4, 4) == "eXIf")
        return header + std::string(bytes.substr(at + 8, big_endian_at(bytes, at, 4)));
    return {};
  }
  for (std::size_t at = 2; at + 4 <= bytes.size() && bytes[at] == '\xFF' && bytes[at + 1] != '\xDA';) {
    const std::size_t size = big_endian_at(bytes, at + 2, 2);
    if (bytes[at + 1] == '\xE1' && bytes.substr(at + 4).starts_with(header))
      return std::string(bytes.substr(at + 4, size));
    at += bytes[at + 1] == '\xFF' ? 1 : 2 + size;
  }
  return {};
}

int orientation_of(std::string_view bytes) {
  const std::string block = exif_block(bytes);
  if (block.empty()) return 1;
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()), block.size()), exif_data_unref);
  const ExifEntry* entry = exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->size < 2) return 1;
  const ExifByteOrder order = exif_data_get_byte_order(exif.get());
  return entry->size == 4 && entry->format == EXIF_FORMAT_LONG ? static_cast<int>(exif_get_long(entry->data, order))
                                                               : exif_get_short(entry->data, order);
}

}  // namespace

Picture decode_photo(std::string_view bytes) {
  Picture picture = decode_picture(bytes);
  const int orientation = orientation_of(bytes);
  if (orientation < 2 || orientation > 8) return picture;
  if (orientation > 4) {
    Picture turned(picture.height(), picture.width());
    cv::transpose(cut::view(picture), cut::view(turned));
    picture = std::move(turned);
  }
  // After the transposition, 5 to 8 are mirrored as 1 to 4 are. cv::flip takes 1 for x, -1 for both and 0 for y.
  constexpr int kFlips[] = {0, 0, 1, -1};
  if (orientation != 5) cv::flip(cut::view(picture), cut::view(picture), kFlips[orientation % 4]);
  return picture;
}

Picture load_photo(const std::filesystem::path& file) {
  try {
    return decode_photo(read_file(file));
  } catch (const Error& error) {
    throw error.within({file});
  }
}

}  // namespace gambol::puppet
