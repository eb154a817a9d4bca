#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace gambol {

/// sRGB with straight alpha.
struct Colour {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;
  std::uint8_t a = 255;

  friend bool operator==(const Colour&, const Colour&) = default;
};

/// `from` at 0 and `to` at 1.
[[nodiscard]] Colour mix(Colour from, Colour to, float fraction);

/// Pixels in rows from the top left. Pixel (0, 0) covers the square from (0, 0) to (1, 1), so its centre is at 0.5.
/// Shapes are anti-aliased, laid over what is there by their alpha, and cut at the edges.
class Picture {
 public:
  static constexpr int kLargestSide = 16384;

  Picture(int width, int height, Colour background = {});

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] std::span<const Colour> pixels() const { return pixels_; }
  [[nodiscard]] std::span<Colour> pixels() { return pixels_; }

  /// Transparent outside the picture.
  [[nodiscard]] Colour get(int x, int y) const { return holds(x, y) ? pixels_[index(x, y)] : Colour{0, 0, 0, 0}; }
  void set(int x, int y, Colour colour) {
    if (holds(x, y)) pixels_[index(x, y)] = colour;
  }
  /// Lays `colour` over a pixel, of which it covers the fraction `coverage`.
  void blend(int x, int y, Colour colour, float coverage = 1);

  /// With round ends.
  void line(float x0, float y0, float x1, float y1, Colour colour, float thickness = 1);
  void disc(float x, float y, float radius, Colour colour);
  /// The outline of a disc.
  void ring(float x, float y, float radius, Colour colour, float thickness = 1);
  /// Filled.
  void rectangle(float left, float top, float width, float height, Colour colour);
  void paste(int left, int top, const Picture& other);
  /// One line of UTF-8 that fills `size` pixels below `top`. Latin letters lose their accents; other scripts are boxes.
  void text(float left, float top, std::string_view words, Colour colour, float size = 14);
  [[nodiscard]] static float text_width(std::string_view words, float size = 14);

 private:
  [[nodiscard]] bool holds(int x, int y) const { return x >= 0 && y >= 0 && x < width_ && y < height_; }
  [[nodiscard]] std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * width_ + x; }

  int width_;
  int height_;
  std::vector<Colour> pixels_;
};

/// The file is replaced whole or not at all.
void save_png(const Picture& picture, const std::filesystem::path& file);

}  // namespace gambol
