#pragma once

// Small steps on OpenCV's matrices. A mask is 255 inside and 0 outside.

#include <opencv2/imgproc.hpp>
#include <vector>

#include "gambol/draw/picture.h"

namespace gambol::puppet::cut {

using Mask = cv::Mat1b;

/// Shares the picture's pixels.
inline cv::Mat4b view(const Picture& picture) {
  return {picture.height(), picture.width(),
          reinterpret_cast<cv::Vec4b*>(const_cast<Colour*>(picture.pixels().data()))};
}
inline cv::Rect whole(const cv::Mat& image) { return {0, 0, image.cols, image.rows}; }
inline int longer_side(cv::Size size) { return std::max(size.width, size.height); }
inline cv::Rect widened(const cv::Rect& box, int margin) {
  return {box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin};
}

/// `size`, or a smaller one of its shape whose longer side is `side`.
cv::Size fitted(cv::Size size, int side);
/// Averages when it shrinks and interpolates when it enlarges. Always a copy.
cv::Mat resized(const cv::Mat& image, cv::Size size);
/// The affine map that levels lines at `angle` and puts the middle of an image in the middle of a square.
cv::Mat1d turn_into_square(cv::Size image, double angle, int side);
cv::Mat blurred(const cv::Mat& image, double sigma);
cv::Mat3b colours_of(const cv::Mat4b& image);
Mask alpha_of(const cv::Mat4b& image);

/// One of cv::MorphTypes with a square of this radius, which is quick at any size.
cv::Mat by_square(const cv::Mat& image, int operation, int radius);
/// The distance to the nearest pixel of `mask`.
cv::Mat1f distance_to(const Mask& mask);
Mask grown(const Mask& mask, float radius);
Mask shrunk(const Mask& mask, float radius);
/// The parts into which a disc fits.
inline Mask opened(const Mask& mask, float radius) { return grown(shrunk(mask, radius), radius); }

using Outline = std::vector<cv::Point>;
/// The outer edge of each piece.
std::vector<Outline> outlines_of(const Mask& mask);
Mask filled(const std::vector<Outline>& outlines, cv::Size size);
/// Whether a convex outline is near to a quadrilateral.
bool has_four_sides(const Outline& hull);
Mask hull_of(const Mask& mask);
/// The pieces of `mask` that hold a pixel of `seeds`.
Mask pieces_touching(const Mask& mask, const Mask& seeds, int connectivity = 8);
/// The value below which lies this share of the pixels in `where`.
int quantile(const cv::Mat1b& values, const Mask& where, double share);

/// `image` with the pixels in `hole` spread smoothly from those round it.
cv::Mat3f spread_into(const cv::Mat3f& image, const Mask& hole);

}  // namespace gambol::puppet::cut
