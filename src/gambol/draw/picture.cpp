#include "gambol/draw/picture.h"

#include <png.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "gambol/core/error.h"
#include "gambol/core/files.h"
#include "gambol/draw/detail/font.h"

namespace gambol {
namespace {

using detail::Stroke;

/// The pixels of a row or column of `size` that the stretch from `low` to `high` touches. None for NaN.
struct Cells {
  int first = 0;
  int end = 0;
  Cells(float low, float high, int size) {
    if (!(low <= high)) return;
    first = static_cast<int>(std::floor(std::clamp(low, 0.0f, static_cast<float>(size))));
    end = static_cast<int>(std::ceil(std::clamp(high, 0.0f, static_cast<float>(size))));
  }
};

/// How much of the unit cell from `cell` lies between `low` and `high`.
float overlap(float cell, float low, float high) {
  return std::max(0.0f, std::min(cell + 1, high) - std::max(cell, low));
}

/// How much of a pixel is covered by a band whose middle is `distance` from the pixel's centre.
float band_coverage(float distance, float thickness) { return overlap(distance - 0.5f, -thickness / 2, thickness / 2); }

/// Calls `visit(x, y, coverage)` for the pixels near a stroke, and not for all in its bounding box.
template <class Visit>
void cover(const Stroke& stroke, float thickness, int width, int height, const Visit& visit) {
  const auto [x0, y0, x1, y1] = stroke;
  const float dx = x1 - x0, dy = y1 - y0, squared = dx * dx + dy * dy, reach = thickness / 2 + 1;
  if (!std::isfinite(squared)) return;
  const Cells rows(std::min(y0, y1) - reach, std::max(y0, y1) + reach, height);
  for (int y = rows.first; y < rows.end; ++y) {
    const float down = y + 0.5f - y0;
    const float enter = dy == 0 ? x0 : x0 + dx * std::clamp((down - reach) / dy, 0.0f, 1.0f);
    const float leave = dy == 0 ? x1 : x0 + dx * std::clamp((down + reach) / dy, 0.0f, 1.0f);
    const Cells columns(std::min(enter, leave) - reach, std::max(enter, leave) + reach, width);
    for (int x = columns.first; x < columns.end; ++x) {
      const float across = x + 0.5f - x0;
      const float along = squared == 0 ? 0 : std::clamp((across * dx + down * dy) / squared, 0.0f, 1.0f);
      visit(x, y, band_coverage(std::hypot(across - along * dx, down - along * dy), thickness));
    }
  }
}

std::uint8_t mix_channel(std::uint8_t from, std::uint8_t to, float fraction) {
  return static_cast<std::uint8_t>(std::lrint(from + (to - from) * fraction));
}

}  // namespace

Colour mix(Colour from, Colour to, float fraction) {
  fraction = std::clamp(fraction, 0.0f, 1.0f);
  return {mix_channel(from.r, to.r, fraction), mix_channel(from.g, to.g, fraction), mix_channel(from.b, to.b, fraction),
          mix_channel(from.a, to.a, fraction)};
}

Picture::Picture(int width, int height, Colour background) : width_(width), height_(height) {
  if (width < 1 || height < 1 || width > kLargestSide || height > kLargestSide)
    throw Error("a picture cannot be " + std::to_string(width) + " by " + std::to_string(height) + " pixels",
                "give each side 1 to " + std::to_string(kLargestSide));
  pixels_.assign(index(0, height), background);
}

void Picture::blend(int x, int y, Colour colour, float coverage) {
  const float over = std::min(coverage, 1.0f) * colour.a / 255;
  if (!holds(x, y) || !(over > 0)) return;
  Colour& pixel = pixels_[index(x, y)];
  const float alpha = over + (1 - over) * pixel.a / 255;
  pixel = mix(pixel, colour, over / alpha);
  pixel.a = mix_channel(0, 255, alpha);
}

void Picture::line(float x0, float y0, float x1, float y1, Colour colour, float thickness) {
  cover({x0, y0, x1, y1}, thickness, width_, height_, [&](int x, int y, float part) { blend(x, y, colour, part); });
}

void Picture::disc(float x, float y, float radius, Colour colour) { line(x, y, x, y, colour, 2 * radius); }

void Picture::ring(float x, float y, float radius, Colour colour, float thickness) {
  cover({x, y, x, y}, 2 * radius + thickness, width_, height_, [&](int column, int row, float) {
    blend(column, row, colour, band_coverage(std::hypot(column + 0.5f - x, row + 0.5f - y) - radius, thickness));
  });
}

void Picture::rectangle(float left, float top, float width, float height, Colour colour) {
  const Cells columns(left, left + width, width_), rows(top, top + height, height_);
  for (int y = rows.first; y < rows.end; ++y)
    for (int x = columns.first; x < columns.end; ++x)
      blend(x, y, colour, overlap(x, left, left + width) * overlap(y, top, top + height));
}

void Picture::paste(int left, int top, const Picture& other) {
  for (int y = 0; y < other.height(); ++y)
    for (int x = 0; x < other.width(); ++x) blend(left + x, top + y, other.get(x, y));
}

void Picture::text(float left, float top, std::string_view words, Colour colour, float size) {
  const detail::Lettering lettering = detail::letter(words);
  const Cells columns(left - 1, left + lettering.width * size + 1, width_), rows(top - 1, top + size + 1, height_);
  const int width = columns.end - columns.first, height = rows.end - rows.first;
  // Strokes meet in a mask first, or every join would be inked twice.
  std::vector<float> mask(static_cast<std::size_t>(width) * height);
  const float dx = left - columns.first, dy = top - rows.first, pen = std::max(1.15f, size / 11.5f);
  for (const auto& [x0, y0, x1, y1] : lettering.strokes) {
    const bool dot = x0 == x1 && y0 == y1;
    cover({x0 * size + dx, y0 * size + dy, x1 * size + dx, y1 * size + dy}, dot ? 1.5f * pen : pen, width, height,
          [&](int x, int y, float part) { mask[y * width + x] = std::max(mask[y * width + x], part); });
  }
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x) blend(columns.first + x, rows.first + y, colour, mask[y * width + x]);
}

float Picture::text_width(std::string_view words, float size) { return detail::letter(words).width * size; }

void save_png(const Picture& picture, const std::filesystem::path& file) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = picture.width();
  image.height = picture.height();
  image.format = PNG_FORMAT_RGBA;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.pixels().data(), 0, nullptr) == 0)
    throw Error({file}, std::string("libpng cannot write the picture: ") + image.message, "try a smaller size");
  write_file(file, std::string_view(bytes).substr(0, size));
}

}  // namespace gambol
