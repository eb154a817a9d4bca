#include "gambol/draw/detail/texture.h"

#include <algorithm>
#include <cmath>
#include <csetjmp>
#include <cstdio>
// jpeglib.h needs FILE.
#include <jpeglib.h>
#include <png.h>

namespace gambol::detail {
namespace {

constexpr int kSrgbSteps = 4096;

/// Whether a header's size is one to allocate. Neither format packs more than a few thousand pixels into a byte.
bool plausible(std::size_t width, std::size_t height, std::size_t bytes) {
  return std::min(width, height) > 0 && std::max(width, height) <= Picture::kLargestSide &&
         width * height <= 10000 * bytes;
}

std::optional<Picture> decode_png(std::string_view bytes) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  if (png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()) == 0) return {};
  if (!plausible(image.width, image.height, bytes.size())) {
    png_image_free(&image);
    return {};
  }
  image.format = PNG_FORMAT_RGBA;
  image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  Picture picture(static_cast<int>(image.width), static_cast<int>(image.height));
  if (png_image_finish_read(&image, nullptr, picture.pixels().data(), 0, nullptr) == 0) return {};
  return picture;
}

/// libjpeg leaves by longjmp, so all that has a destructor belongs to the caller.
bool read_jpeg(std::string_view bytes, jpeg_decompress_struct& reader, std::optional<Picture>& picture) {
  std::jmp_buf escape;
  reader.client_data = &escape;
  if (setjmp(escape) != 0) return false;
  jpeg_create_decompress(&reader);
  jpeg_mem_src(&reader, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  jpeg_read_header(&reader, TRUE);
  if (!plausible(reader.image_width, reader.image_height, bytes.size())) return false;
  reader.out_color_space = JCS_EXT_RGBA;
  jpeg_start_decompress(&reader);
  picture.emplace(static_cast<int>(reader.output_width), static_cast<int>(reader.output_height));
  while (reader.output_scanline < reader.output_height) {
    auto* row = reinterpret_cast<JSAMPROW>(&picture->pixels()[reader.output_scanline * reader.output_width]);
    if (jpeg_read_scanlines(&reader, &row, 1) != 1) return false;
  }
  return true;
}

std::optional<Picture> decode_jpeg(std::string_view bytes) {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct reader{};
  reader.err = jpeg_std_error(&errors);
  errors.error_exit = [](j_common_ptr failed) { std::longjmp(*static_cast<std::jmp_buf*>(failed->client_data), 1); };
  errors.output_message = [](j_common_ptr) {};
  std::optional<Picture> picture;
  if (!read_jpeg(bytes, reader, picture)) picture.reset();
  jpeg_destroy_decompress(&reader);
  return picture;
}

Picture halved(const Picture& whole) {
  Picture half((whole.width() + 1) / 2, (whole.height() + 1) / 2);
  for (int y = 0; y < half.height(); ++y)
    for (int x = 0; x < half.width(); ++x) {
      const int right = std::min(2 * x + 1, whole.width() - 1), below = std::min(2 * y + 1, whole.height() - 1);
      half.set(x, y,
               mix(mix(whole.get(2 * x, 2 * y), whole.get(right, 2 * y), 0.5f),
                   mix(whole.get(2 * x, below), whole.get(right, below), 0.5f), 0.5f));
    }
  return half;
}

}  // namespace

float linear_from_srgb(std::uint8_t value) {
  static const auto table = [] {
    std::array<float, 256> made{};
    for (int step = 0; step < 256; ++step) {
      const float x = step / 255.0f;
      made[step] = x <= 0.04045f ? x / 12.92f : std::pow((x + 0.055f) / 1.055f, 2.4f);
    }
    return made;
  }();
  return table[value];
}

std::uint8_t srgb_from_linear(float value) {
  static const auto table = [] {
    std::array<std::uint8_t, kSrgbSteps + 1> made{};
    for (int step = 0; step <= kSrgbSteps; ++step) {
      const float x = static_cast<float>(step) / kSrgbSteps;
      made[step] = std::lround(255 * (x <= 0.0031308f ? 12.92f * x : 1.055f * std::pow(x, 1 / 2.4f) - 0.055f));
    }
    return made;
  }();
  return value > 0 ? table[static_cast<int>(std::min(value, 1.0f) * kSrgbSteps)] : 0;
}

std::optional<Texture> Texture::decode(std::string_view bytes) {
  std::optional<Picture> picture;
  if (bytes.starts_with("\x89PNG")) picture = decode_png(bytes);
  if (bytes.starts_with("\xFF\xD8")) picture = decode_jpeg(bytes);
  if (!picture) return {};
  return Texture(std::move(*picture));
}

Texture::Texture(Picture picture) {
  levels_.push_back(std::move(picture));
  while (levels_.back().pixels().size() > 1) levels_.push_back(halved(levels_.back()));
}

std::array<float, 4> Texture::sample(float u, float v, float area) const {
  std::size_t level = 0;
  while (level + 1 < levels_.size() && area * levels_[level].pixels().size() > 4) ++level;
  const Picture& picture = levels_[level];
  const auto texel = [](float at, int size) {
    return (std::isfinite(at) ? at - std::floor(at) : 0) * size + size - 0.5f;
  };
  const float x = texel(u, picture.width()), y = texel(v, picture.height());
  const int left = static_cast<int>(x), top = static_cast<int>(y);
  const auto row = [&](int line) {
    line %= picture.height();
    return mix(picture.get(left % picture.width(), line), picture.get((left + 1) % picture.width(), line), x - left);
  };
  const Colour colour = mix(row(top), row(top + 1), y - top);
  return {linear_from_srgb(colour.r), linear_from_srgb(colour.g), linear_from_srgb(colour.b), colour.a / 255.0f};
}

}  // namespace gambol::detail
