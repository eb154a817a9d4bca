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

constexpr std::string_view kExif("Exif\0\0", 6);

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }

/// A PNG's chunks, or a JPEG's segments as far as its pixels, each with its header.
std::vector<std::string_view> parts_of(std::string_view bytes) {
  std::vector<std::string_view> parts;
  const bool png = is_png(bytes);
  for (std::size_t at = png ? 8 : 2; at + (png ? 12 : 4) <= bytes.size(); at += parts.back().size()) {
    if (!png && (bytes[at] != '\xFF' || bytes[at + 1] == '\xDA')) break;
    const bool padding = !png && bytes[at + 1] == '\xFF';
    parts.push_back(bytes.substr(at, png       ? 12 + big_endian_at(bytes, at, 4)
                                     : padding ? 1
                                               : 2 + big_endian_at(bytes, at + 2, 2)));
  }
  return parts;
}

/// With its header, or empty. libexif can't be given the file: it gives up at segments that it doesn't know.
std::string exif_block(std::string_view bytes) {
  for (const std::string_view part : parts_of(bytes)) {
    if (part.size() < 12) continue;
    if (is_png(bytes) && part.substr(4, 4) == "eXIf") return std::string(kExif).append(part.substr(8));
    if (!is_png(bytes) && part[1] == '\xE1' && part.substr(4).starts_with(kExif)) return std::string(part.substr(4));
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

std::string without_metadata(std::string_view bytes) {
  using namespace std::string_literals;
  if (is_png(bytes)) {
    if (orientation_of(bytes) != 1) return encode_png(decode_photo(bytes));
    std::string kept(bytes.substr(0, 8));
    for (const std::string_view part : parts_of(bytes))
      if (const auto type = part.substr(4, 4); type != "eXIf" && type != "tIME" && !type.ends_with("Xt")) kept += part;
    return kept;
  }
  const auto orientation = static_cast<char>(std::clamp(orientation_of(bytes), 0, 9));
  std::string kept = "\xFF\xD8\xFF\xE1\0\x22"s.append(kExif) + "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s +
                     orientation + std::string(6, '\0');
  std::size_t end = 2;
  for (const std::string_view part : parts_of(bytes)) {
    end += part.size();
    // Of the segments for applications, JFIF's and Adobe's say what the colours are.
    const int marker = part.size() > 1 ? static_cast<unsigned char>(part[1]) : 0xFF;
    if (marker <= 0xE0 || marker == 0xEE) kept += part;
  }
  // Phones append further pictures and films after the end of the first.
  const std::string_view rest = bytes.substr(std::min(end, bytes.size()));
  const std::size_t last = rest.starts_with("\xFF\xDA") ? rest.find("\xFF\xD9") : std::string_view::npos;
  return kept.append(last == std::string_view::npos ? rest : rest.substr(0, last + 2));
}

Picture load_photo(const std::filesystem::path& file) {
  try {
    return decode_photo(read_file(file));
  } catch (const Error& error) {
    throw error.within({file});
  }
}

}  // namespace gambol::puppet
