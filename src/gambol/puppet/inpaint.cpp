#include <opencv2/photo.hpp>

#include "gambol/puppet/cut_out.h"
#include "gambol/puppet/detail/cut/pixels.h"

namespace gambol::puppet {
namespace {

using namespace cut;

constexpr int kSide = 256;

cv::Mat3f as_floats(const cv::Mat& image) {
  cv::Mat3f floats;
  image.convertTo(floats, CV_32F);
  return floats;
}

/// The figure with what is darker than the ground beside it: its cast shadow, and crumbs of crayon.
Mask with_shadow(const cv::Mat3b& image, const Mask& figure) {
  const Mask near = grown(figure, kSide / 25.0f);
  cv::Mat1f seen, expected;
  cv::cvtColor(as_floats(image), seen, cv::COLOR_RGB2GRAY);
  cv::cvtColor(spread_into(as_floats(image), near), expected, cv::COLOR_RGB2GRAY);
  const Mask dark = near & (seen < 0.95f * expected);
  // Shade that goes on beyond the figure's reach falls on the page, and is not the figure's.
  const cv::Mat1b page = by_square(cv::Mat1b(seen), cv::MORPH_DILATE, 1);
  const Mask passing =
      pieces_touching(dark & ~grown(figure, 2) & (page < 0.95f * cv::Mat1b(expected)), ~shrunk(near, 1.5f));
  return grown(pieces_touching((dark & ~passing) | figure, figure), 2);
}

/// Telea's method (2004) carries the edges of shade into the hole. Deeper in it streaks, and a membrane takes over.
cv::Mat3b shading_in(const cv::Mat3b& image, const Mask& hole) {
  cv::Mat3b painted;
  cv::inpaint(image, hole, painted, 4, cv::INPAINT_TELEA);
  blurred(painted, 1.5).copyTo(painted, hole);
  spread_into(as_floats(painted), shrunk(hole, 2)).convertTo(painted, CV_8U);
  return painted;
}

/// The fine grain of the plainest square of the ground, as a tile that repeats when mirrored.
cv::Mat3s grain_of(const cv::Mat4b& photo, const cv::Mat3b& small, const Mask& hole) {
  constexpr int kTile = 20;
  const cv::Mat3b rough = by_square(small, cv::MORPH_GRADIENT, 1);
  const cv::Mat1f distance = distance_to(hole);
  cv::Rect best;
  double least = 1e9;
  for (int y = 0; y + kTile <= small.rows; y += kTile / 2)
    for (int x = 0; x + kTile <= small.cols; x += kTile / 2) {
      const cv::Rect tile(x, y, kTile, kTile);
      const double cost = cv::norm(rough(tile)) / kTile + 0.3 * cv::mean(distance(tile))[0];
      if (cost < least && cv::countNonZero(hole(tile)) == 0) {
        least = cost;
        best = tile;
      }
    }
  if (best.empty()) return cv::Mat3s::zeros(1, 1);
  const double scale = static_cast<double>(photo.cols) / small.cols;
  const cv::Mat3b sample = colours_of(photo(cv::Rect(best.tl() * scale, best.br() * scale) & whole(photo)));
  cv::Mat3s grain;
  cv::subtract(sample, blurred(sample, 1.5 * scale), grain, cv::noArray(), CV_16S);
  return grain;
}

}  // namespace

Picture without_figure(Picture photo, const Cutout& cutout) {
  cv::Mat4b pixels = view(photo);
  const cv::Rect place = whole(view(cutout.figure)) + cv::Point(cutout.left, cutout.top), seen = place & whole(pixels);
  if (seen.empty()) return photo;
  Mask figure = Mask::zeros(pixels.size());
  figure(seen).setTo(255, alpha_of(view(cutout.figure)(seen - place.tl())));
  if (cv::mean(alpha_of(pixels(seen)), ~figure(seen))[0] < 128) {
    pixels.setTo(0, figure);
    return photo;
  }

  const cv::Rect area = widened(seen, longer_side(seen.size()) / 6) & whole(pixels);
  const cv::Size size = fitted(area.size(), kSide);
  const cv::Mat3b small = colours_of(resized(pixels(area), size));
  const Mask hole = with_shadow(small, resized(figure(area), size) > 0);
  const cv::Mat3s grain = grain_of(pixels(area), small, hole);
  const cv::Mat3b shading = resized(shading_in(small, hole), area.size());
  const cv::Mat1b share = resized(blurred(hole, 0.8), area.size()) | figure(area);
  std::vector<int> columns(area.width);
  for (int x = 0; x < area.width; ++x) columns[x] = cv::borderInterpolate(x, grain.cols, cv::BORDER_REFLECT);
  for (int y = 0; y < area.height; ++y) {
    const cv::Vec3s* grains = grain[cv::borderInterpolate(y, grain.rows, cv::BORDER_REFLECT)];
    cv::Vec4b* row = &pixels(area.y + y, area.x);
    for (int x = 0; x < area.width; ++x) {
      const int part = share(y, x);
      for (int channel = 0; part > 0 && channel < 3; ++channel) {
        const int fill = std::clamp(shading(y, x)[channel] + grains[columns[x]][channel], 0, 255);
        row[x][channel] = static_cast<uchar>((fill * part + row[x][channel] * (255 - part) + 127) / 255);
      }
    }
  }
  return photo;
}

}  // namespace gambol::puppet
