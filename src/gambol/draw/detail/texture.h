#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "gambol/draw/picture.h"

namespace gambol::detail {

[[nodiscard]] float linear_from_srgb(std::uint8_t value);
[[nodiscard]] std::uint8_t srgb_from_linear(float value);

/// A picture that repeats, with its halvings for when it is seen from afar.
class Texture {
 public:
  /// Nothing if `bytes` are not a sound PNG or JPEG.
  [[nodiscard]] static std::optional<Texture> decode(std::string_view bytes);

  /// Linear RGBA at (u, v), for a pixel that covers `area` of the unit square.
  [[nodiscard]] std::array<float, 4> sample(float u, float v, float area) const;

 private:
  explicit Texture(Picture picture);

  std::vector<Picture> levels_;
};

}  // namespace gambol::detail
