#include "gambol/draw/detail/texture.h"

#include <algorithm>
#include <cmath>

#include "gambol/core/error.h"
#include "gambol/draw/picture_file.h"

namespace gambol::detail {
namespace {

constexpr int kSrgbSteps = 4096;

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
  try {
    return Texture(decode_picture(bytes));
  } catch (const Error&) {
    return {};
  }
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
