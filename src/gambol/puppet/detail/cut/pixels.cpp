#include "gambol/puppet/detail/cut/pixels.h"

#include <array>

namespace gambol::puppet::cut {

cv::Size fitted(cv::Size size, int side) {
  const double scale = std::min(1.0, static_cast<double>(side) / longer_side(size));
  return {std::max(1, cvRound(size.width * scale)), std::max(1, cvRound(size.height * scale))};
}

cv::Mat resized(const cv::Mat& image, cv::Size size) {
  cv::Mat result;
  cv::resize(image, result, size, 0, 0, size.area() < image.size().area() ? cv::INTER_AREA : cv::INTER_LINEAR);
  return result;
}

cv::Mat1d turn_into_square(cv::Size image, double angle, int side) {
  cv::Mat1d turn = cv::getRotationMatrix2D(cv::Point2f(image.width, image.height) / 2, angle * 180 / CV_PI, 1);
  turn(0, 2) += (side - image.width) / 2.0;
  turn(1, 2) += (side - image.height) / 2.0;
  return turn;
}

cv::Mat blurred(const cv::Mat& image, double sigma) {
  cv::Mat result;
  cv::GaussianBlur(image, result, {}, sigma, sigma, cv::BORDER_REPLICATE);
  return result;
}

cv::Mat3b colours_of(const cv::Mat4b& image) {
  cv::Mat3b colours;
  cv::cvtColor(image, colours, cv::COLOR_RGBA2RGB);
  return colours;
}

Mask alpha_of(const cv::Mat4b& image) {
  Mask alpha;
  cv::extractChannel(image, alpha, 3);
  return alpha;
}

cv::Mat by_square(const cv::Mat& image, int operation, int radius) {
  cv::Mat result;
  cv::morphologyEx(image, result, operation, Mask::ones(2 * radius + 1, 2 * radius + 1));
  return result;
}

cv::Mat1f distance_to(const Mask& mask) {
  cv::Mat1f distance;
  cv::distanceTransform(mask == 0, distance, cv::DIST_L2, cv::DIST_MASK_5);
  return distance;
}

Mask grown(const Mask& mask, float radius) {
  if (radius > 6) return distance_to(mask) <= radius;
  const int reach = static_cast<int>(radius);
  Mask disc(2 * reach + 1, 2 * reach + 1), result;
  for (int y = -reach; y <= reach; ++y)
    for (int x = -reach; x <= reach; ++x) disc(y + reach, x + reach) = x * x + y * y <= radius * radius ? 1 : 0;
  cv::dilate(mask, result, disc);
  return result;
}

Mask shrunk(const Mask& mask, float radius) { return ~grown(~mask, radius); }

std::vector<Outline> outlines_of(const Mask& mask) {
  std::vector<Outline> outlines;
  cv::findContours(mask, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  return outlines;
}

Mask filled(const std::vector<Outline>& outlines, cv::Size size) {
  Mask mask = Mask::zeros(size);
  for (const Outline& outline : outlines) cv::fillPoly(mask, std::vector<Outline>{outline}, 255);
  return mask;
}

bool has_four_sides(const Outline& hull) {
  Outline corners;
  cv::approxPolyDP(hull, corners, 0.03 * longer_side(cv::boundingRect(hull).size()), true);
  return corners.size() == 4;
}

Mask hull_of(const Mask& mask) {
  Outline points, hull;
  for (const Outline& outline : outlines_of(mask)) points.insert(points.end(), outline.begin(), outline.end());
  if (points.empty()) return mask.clone();
  cv::convexHull(points, hull);
  return filled({hull}, mask.size());
}

Mask pieces_touching(const Mask& mask, const Mask& seeds, int connectivity) {
  Mask marked = mask != 0;
  for (int y = 0; y < mask.rows; ++y)
    for (int x = 0; x < mask.cols; ++x)
      if (seeds(y, x) != 0 && marked(y, x) == 255) cv::floodFill(marked, {x, y}, 1, nullptr, 0, 0, connectivity);
  return marked == 1;
}

int quantile(const cv::Mat1b& values, const Mask& where, double share) {
  std::array<int, 256> counts{};
  for (int y = 0; y < values.rows; ++y)
    for (int x = 0; x < values.cols; ++x) counts[values(y, x)] += where(y, x) != 0 ? 1 : 0;
  double left = share * cv::countNonZero(where);
  int value = 0;
  for (; value < 255 && left > counts[value]; ++value) left -= counts[value];
  return value;
}

cv::Mat3f spread_into(const cv::Mat3f& image, const Mask& hole) {
  cv::Mat3f result = image.clone();
  const int missing = cv::countNonZero(hole);
  if (missing == 0 || missing == hole.size().area()) return result;

  // Laplace's equation, from the coarsest level up. A coarse pixel is known if any part of it is.
  const cv::Size half((image.cols + 1) / 2, (image.rows + 1) / 2);
  cv::Mat3f known(image.size(), cv::Vec3f::all(1)), coarse;
  known.setTo(0, hole);
  result.setTo(0, hole);
  const cv::Mat3f share = resized(known, half);
  cv::divide(resized(result, half), share + cv::Scalar::all(1e-9), coarse);
  Mask coarse_hole;
  cv::inRange(share, cv::Scalar::all(0), cv::Scalar::all(1e-4), coarse_hole);
  resized(spread_into(coarse, coarse_hole), image.size()).copyTo(result, hole);
  for (int sweep = 0; sweep < 4; ++sweep) blurred(result, 1).copyTo(result, hole);
  return result;
}

}  // namespace gambol::puppet::cut
