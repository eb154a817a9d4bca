#include <complex>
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

/// The figure with what is darker than the ground beside it: its cast shadow. A margin takes in crumbs of crayon.
Mask with_shadow(const cv::Mat3b& image, const Mask& figure) {
  const Mask near = grown(figure, kSide / 25.0f);
  // Without its thin lines, since ruling is no shadow.
  const cv::Mat3f plain = as_floats(by_square(image, cv::MORPH_CLOSE, 1));
  cv::Mat1f seen, expected;
  cv::cvtColor(plain, seen, cv::COLOR_RGB2GRAY);
  cv::cvtColor(spread_into(plain, near), expected, cv::COLOR_RGB2GRAY);
  const Mask dark = near & (seen < 0.95f * expected);
  // Shade that goes on beyond the figure's reach falls on the page, and is not the figure's.
  const Mask passing = pieces_touching(dark & ~grown(figure, 2), ~shrunk(near, 1.5f));
  return grown(pieces_touching((dark & ~passing) | figure, figure), 3);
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
  // A ruled line in the square is no grain.
  cv::Mat1b sizes;
  cv::convertScaleAbs(grain.reshape(1), sizes);
  const int usual = 3 * quantile(sizes, Mask(sizes.size(), 255), 0.5) + 1;
  cv::Mat(grain.reshape(1)).setTo(0, sizes > usual);
  return grain;
}

/// Adds to `lines` the detail that each row has on both sides of the hole.
void carry_along_rows(const cv::Mat3f& detail, const Mask& hole, cv::Mat3f& lines) {
  constexpr int kRun = 24;
  for (int y = 0; y < hole.rows; ++y)
    for (int first = 0; first < hole.cols; ++first) {
      if (hole(y, first) == 0) continue;
      int end = first;
      while (end < hole.cols && hole(y, end) != 0) ++end;
      const auto beside = [&](int x, int step) {
        cv::Vec3f sum;
        int count = 0;
        for (; count < kRun && x >= 0 && x < hole.cols; x += step) {
          if (hole(y, x) != 0) continue;
          sum += detail(y, x);
          ++count;
        }
        return sum / std::max(count, 1);
      };
      const cv::Vec3f left = beside(first - 1, -1), right = beside(end, 1);
      for (int x = first; x < end; ++x) lines(y, x) += left + (right - left) * ((x - first + 0.5f) / (end - first));
      first = end;
    }
}

/// Draws the lines of ruled or squared paper on through the hole. `shading` is the fill so far, at any size.
cv::Mat3b with_ruling(const cv::Mat4b& photo, const Mask& coarse_hole, const cv::Mat3b& shading) {
  const cv::Size size = fitted(photo.size(), 3 * kSide);
  const Mask hole = resized(grown(coarse_hole, 1), size) > 0;
  const cv::Mat3f smooth = as_floats(resized(shading, size));
  cv::Mat3f seen = as_floats(colours_of(resized(photo, size)));
  smooth.copyTo(seen, resized(coarse_hole, size) > 127);
  const cv::Mat3f detail = seen - blurred(seen, 5);

  // Four times an angle is the same for both directions of a grid.
  cv::Mat1f grey, across, down;
  cv::cvtColor(blurred(detail, 1), grey, cv::COLOR_RGB2GRAY);
  cv::Scharr(grey, across, CV_32F, 1, 0);
  cv::Scharr(grey, down, CV_32F, 0, 1);
  std::complex<double> direction;
  double total = 1e-9;
  for (int pixel = 0; pixel < size.area(); ++pixel) {
    const std::complex<double> slope(across(pixel), down(pixel));
    if (hole(pixel) != 0 || std::norm(slope) < 1) continue;
    direction += square(square(slope)) / std::norm(slope);
    total += std::norm(slope);
  }
  if (std::abs(direction) < 0.5 * total) return shading;

  const int side = cvCeil(std::hypot(size.width, size.height));
  const cv::Mat1d turn = turn_into_square(size, std::arg(direction) / 4, side);
  cv::Mat3f level, lines = cv::Mat3f::zeros(side, side);
  Mask level_hole;
  cv::warpAffine(detail, level, turn, lines.size());
  cv::warpAffine(hole, level_hole, turn, lines.size(), cv::INTER_NEAREST, cv::BORDER_CONSTANT, 255);
  carry_along_rows(level, level_hole, lines);
  lines = lines.t();
  carry_along_rows(level.t(), level_hole.t(), lines);
  cv::warpAffine(lines.t(), level, turn, size, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
  cv::Mat3b ruled;
  cv::Mat(blurred(smooth, 4) + level).convertTo(ruled, CV_8U);
  return ruled;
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
  const cv::Mat3b shading = resized(with_ruling(pixels(area), hole, shading_in(small, hole)), area.size());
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
