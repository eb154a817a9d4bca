#include "gambol/puppet/detail/film/painter.h"

#include <bit>
#include <cstring>

#include "gambol/puppet/photo.h"
#include "gambol/tasks/detail/parallel.h"

namespace gambol::puppet::film {
namespace {

using namespace cut;

constexpr int kBand = 16;  // Rows of the frame that a thread draws at a time.
constexpr std::int64_t kUnit =
    64;  // Corners are snapped to this fraction of a sample, so that edges are tested exactly.

using Snapped = Eigen::Matrix<std::int64_t, 2, 1>;

cv::Mat4b decoded(const std::string& bytes, const char* place) {
  try {
    return view(decode_photo(bytes)).clone();
  } catch (const Error& error) {
    throw error.within({.place = place});
  }
}

/// Divides out the light that fell on the paper.
void even_out(cv::Mat4b& image, const cv::Mat4b& paper) {
  cv::Mat4b light = resized(paper, image.size());
  cv::insertChannel(Mask(light.size(), 250), light, 3);
  cv::divide(image, cv::Mat(cv::max(light, 24)), image, 250);
}

void lay_over(cv::Vec4b& below, const cv::Vec4b& above) {
  for (int channel = 0; channel < 4; ++channel)
    below[channel] = cv::saturate_cast<uchar>(above[channel] + (below[channel] * (255 - above[3]) + 127) / 255);
}

/// Bilinear, with the four channels side by side in one word. Coordinates are in 65,536ths of a texel.
cv::Vec4b sample(const cv::Mat4b& texture, std::int64_t x, std::int64_t y) {
  constexpr std::uint64_t kLanes = 0x00FF00FF00FF00FF, kHalves = 0x0080008000800080;
  x = std::clamp<std::int64_t>(x, 0, (std::int64_t{texture.cols - 1} << 16) - 1);
  y = std::clamp<std::int64_t>(y, 0, (std::int64_t{texture.rows - 1} << 16) - 1);
  const auto blend = [](std::uint64_t from, std::uint64_t to, std::int64_t at) {
    const std::uint64_t share = at >> 8 & 255;
    return (from * (256 - share) + to * share + kHalves) >> 8 & kLanes;
  };
  const auto row = [&](std::int64_t line) {
    std::array<std::uint32_t, 2> pair{};
    std::memcpy(pair.data(), texture.ptr(static_cast<int>(line)) + 4 * (x >> 16), sizeof(pair));
    const auto spread = [](std::uint64_t texel) { return (texel & 0x00FF00FF) | (texel & 0xFF00FF00) << 24; };
    return blend(spread(pair[0]), spread(pair[1]), x);
  };
  const std::uint64_t lanes = blend(row(y >> 16), row((y >> 16) + 1), y);
  const auto bytes = std::bit_cast<std::array<uchar, 4>>(static_cast<std::uint32_t>(lanes | lanes >> 24));
  return {bytes[0], bytes[1], bytes[2], bytes[3]};
}

std::int64_t floor_divided(std::int64_t a, std::int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

/// Lays a textured triangle over `samples`, whose first is at `origin`. A sample on an edge that two triangles share
/// belongs to exactly one of them, so there are no seams.
void fill(cv::Mat4b& samples, cv::Point origin, std::array<Snapped, 3> corners, std::array<Vec2, 3> texels,
          const cv::Mat4b& texture) {
  const auto [top, bottom] = std::minmax({corners[0].y(), corners[1].y(), corners[2].y()});
  const std::int64_t first = std::max<std::int64_t>(origin.y, floor_divided(top + kUnit - 1, kUnit));
  const std::int64_t end = std::min<std::int64_t>(origin.y + samples.rows, floor_divided(bottom + kUnit - 1, kUnit));
  if (first >= end) return;
  Eigen::Matrix2d sides;
  sides << (corners[1] - corners[0]).cast<double>() / kUnit, (corners[2] - corners[0]).cast<double>() / kUnit;
  if (sides.determinant() == 0) return;
  Eigen::Matrix2f spans;
  spans << texels[1] - texels[0], texels[2] - texels[0];
  const Eigen::Matrix2f to_texels = spans * sides.inverse().cast<float>();
  const Vec2 start = corners[0].cast<float>() / kUnit;

  const auto fixed = [](const Vec2& at) {
    return Snapped((at.cwiseMax(-1e8f).cwiseMin(1e8f) * 65536).cast<std::int64_t>());
  };
  const Snapped step = fixed(to_texels.col(0));

  std::ranges::sort(corners, {}, [](const Snapped& corner) { return corner.y(); });
  for (std::int64_t y = first; y < end; ++y) {
    // The first sample at or to the right of an edge.
    const auto column = [&](const Snapped& from, const Snapped& to) {
      const std::int64_t rise = to.y() - from.y();
      return -floor_divided(-(from.x() * rise + (to.x() - from.x()) * (y * kUnit - from.y())), rise * kUnit);
    };
    const std::int64_t along = column(corners[0], corners[2]);
    const std::int64_t other =
        y * kUnit < corners[1].y() ? column(corners[0], corners[1]) : column(corners[1], corners[2]);
    const std::int64_t right = std::min<std::int64_t>(std::max(along, other), origin.x + samples.cols);
    cv::Vec4b* row = samples[static_cast<int>(y - origin.y)];
    const std::int64_t left = std::max<std::int64_t>(std::min(along, other), origin.x);
    Snapped texel = fixed(texels[0] - Vec2::Constant(0.5f) + to_texels * (Vec2(left, y) - start));
    for (std::int64_t x = left; x < right; ++x, texel += step) {
      const cv::Vec4b colour = sample(texture, texel.x(), texel.y());
      if (colour[3] == 255) row[x - origin.x] = colour;
      if (colour[3] != 255 && colour[3] != 0) lay_over(row[x - origin.x], colour);
    }
  }
}

}  // namespace

Artwork::Artwork(const Puppet& puppet, bool whiten) : figure(view(puppet.cutout.figure).clone()) {
  if (!puppet.page.empty()) page = decoded(puppet.page, "page");
  if (!whiten || page.empty() || cv::mean(alpha_of(page))[0] < 250) return;
  const cv::Mat4b light = blurred(by_square(resized(page, fitted(page.size(), 400)), cv::MORPH_CLOSE, 3), 1);
  const double across = static_cast<double>(light.cols) / puppet.width,
               down = static_cast<double>(light.rows) / puppet.height;
  const cv::Matx23d to_light(across, 0, (puppet.cutout.left + 0.5) * across - 0.5, 0, down,
                             (puppet.cutout.top + 0.5) * down - 0.5);
  cv::Mat4b under;
  cv::warpAffine(light, under, to_light, figure.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
  even_out(figure, under);
  even_out(page, light);
}

cv::Mat4b premultiplied(const cv::Mat4b& image) {
  cv::Mat4b result;
  cv::cvtColor(image, result, cv::COLOR_RGBA2mRGBA);
  return result;
}

cv::Mat4b straightened(const cv::Mat4b& image) {
  cv::Mat4b result;
  cv::cvtColor(image, result, cv::COLOR_mRGBA2RGBA);
  return result;
}

FlatMesh mesh_of(const Puppet& puppet) {
  if (puppet.rig) return puppet.rig->mesh;
  const Vec2 low(puppet.cutout.left, puppet.cutout.top);
  const Vec2 high = low + Vec2(puppet.cutout.figure.width(), puppet.cutout.figure.height());
  return {{low, {high.x(), low.y()}, high, {low.x(), high.y()}}, {{0, 1, 2}, {0, 2, 3}}};
}

Painter::Painter(const Puppet& puppet, const Artwork& artwork, const Backdrop& backdrop, cv::Size size, float scale,
                 const Vec2& home)
    : size_(size), scale_(scale), samples_(longer_side(size) > 400 ? 2 : 4), texels_(mesh_of(puppet)), home_(home) {
  // With two texels to a pixel, every texel is near some sample, and thin lines don't flicker.
  const cv::Size full = artwork.figure.size(),
                 reduced = fitted(full, cvCeil(std::min(2 * scale, 1.0f) * longer_side(full)));
  cv::copyMakeBorder(resized(premultiplied(artwork.figure), reduced), texture_, 1, 1, 1, 1, cv::BORDER_CONSTANT);
  const Vec2 shrink(static_cast<float>(reduced.width) / full.width, static_cast<float>(reduced.height) / full.height);
  for (Vec2& texel : texels_.vertices)
    texel = (texel - Vec2(puppet.cutout.left, puppet.cutout.top)).cwiseProduct(shrink) + Vec2::Ones();

  if (backdrop.kind == Backdrop::Kind::Picture) {
    const cv::Mat4b picture = premultiplied(decoded(backdrop.picture, "backdrop"));
    const double zoom =
        std::max(static_cast<double>(size.width) / picture.cols, static_cast<double>(size.height) / picture.rows);
    const cv::Size used(std::max(1, cvRound(size.width / zoom)), std::max(1, cvRound(size.height / zoom)));
    backdrop_ = resized(picture({cv::Point((picture.size() - used) / 2), used}), size);
    backdrop_corner_ = home;
  } else if (backdrop.kind == Backdrop::Kind::Page && !artwork.page.empty()) {
    // A close-up enlarges the page as it goes, rather than all of it now.
    backdrop_ = premultiplied(
        resized(artwork.page, fitted(artwork.page.size(), cvCeil(scale * std::max(puppet.width, puppet.height)))));
    backdrop_zoom_ = scale * Vec2(static_cast<float>(puppet.width) / backdrop_.cols,
                                  static_cast<float>(puppet.height) / backdrop_.rows);
  } else {
    const auto [r, g, b, a] = backdrop.kind == Backdrop::Kind::Colour ? backdrop.colour : Colour{0, 0, 0, 0};
    backdrop_ = premultiplied(cv::Mat4b(1, 1, {r, g, b, a}));
  }
  at_home_ = backdrop_at(home);
}

cv::Mat4b Painter::backdrop_at(const Vec2& corner) const {
  if (backdrop_.total() == 1) return cv::Mat4b(size_, backdrop_(0, 0));
  const Vec2 step = backdrop_zoom_.cwiseInverse();
  const Vec2 start = (((corner - backdrop_corner_) * scale_).array() + 0.5f) * step.array() - 0.5f;
  // Mirrored, it repeats after two widths; OpenCV's coordinates have only 16 bits.
  const cv::Matx23d to_backdrop(step.x(), 0, std::remainder(start.x(), 2.0 * backdrop_.cols), 0, step.y(),
                                std::remainder(start.y(), 2.0 * backdrop_.rows));
  cv::Mat4b frame;
  cv::warpAffine(backdrop_, frame, to_backdrop, size_, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REFLECT);
  return frame;
}

Picture Painter::draw(std::span<const Vec2> posed, const Vec2& corner, bool on_white) const {
  cv::Mat4b frame = corner == home_ ? at_home_.clone() : backdrop_at(corner);
  std::vector<Snapped> snapped(posed.size());
  Eigen::AlignedBox2f bounds;
  for (std::size_t vertex = 0; vertex < posed.size(); ++vertex) {
    const Vec2 far = (posed[vertex] - corner) * scale_;
    const Vec2 at = far.allFinite() ? Vec2(far.cwiseMax(-1e5f).cwiseMin(1e5f)) : Vec2::Zero();
    bounds.extend(at);
    snapped[vertex] = ((at.array() * samples_ - 0.5f) * kUnit).round().cast<std::int64_t>();
  }
  const cv::Rect used = whole(frame) & cv::Rect(cv::Point(cvFloor(bounds.min().x()), cvFloor(bounds.min().y())),
                                                cv::Point(cvCeil(bounds.max().x()), cvCeil(bounds.max().y())));
  gambol::detail::for_each_in_parallel((used.height + kBand - 1) / kBand, [&](std::size_t band) {
    const cv::Rect rows = used & cv::Rect(used.x, used.y + static_cast<int>(band) * kBand, used.width, kBand);
    // Not zeros(): it builds a static inside OpenCV, whose guard TSan cannot see.
    cv::Mat4b samples(rows.size() * samples_, cv::Vec4b::all(0));
    for (const auto& [a, b, c] : texels_.triangles)
      fill(samples, rows.tl() * samples_, {snapped[a], snapped[b], snapped[c]},
           {texels_.vertices[a], texels_.vertices[b], texels_.vertices[c]}, texture_);
    const cv::Mat4b figure = resized(samples, rows.size());
    for (int y = 0; y < rows.height; ++y)
      for (int x = 0; x < rows.width; ++x)
        if (figure(y, x)[3] != 0) lay_over(frame(rows.y + y, rows.x + x), figure(y, x));
  });

  Picture picture(size_.width, size_.height);
  (on_white ? frame : straightened(frame)).copyTo(view(picture));
  if (on_white)
    for (Colour& pixel : picture.pixels()) {
      const auto lifted = [&](int channel) { return cv::saturate_cast<uchar>(channel + 255 - pixel.a); };
      if (pixel.a != 255) pixel = {lifted(pixel.r), lifted(pixel.g), lifted(pixel.b)};
    }
  return picture;
}

}  // namespace gambol::puppet::film
