#include "gambol/puppet/detail/cut/cutting.h"

namespace gambol::puppet::cut {
namespace {

constexpr int kSide = 256;
constexpr float kBlackLevel = 16;  // Keeps ratios of dark, noisy values in bounds.

/// A stretch of even colour, once thin marks are gone.
struct Patch {
  int area = 0;
  double central_area = 0;
  cv::Vec3d colour_sum;
  int marked = 0;

  [[nodiscard]] cv::Vec3f colour() const { return colour_sum / std::max(area, 1); }
  [[nodiscard]] double busyness() const { return static_cast<double>(marked) / std::max(area, 1); }
  [[nodiscard]] double paper_score() const {
    return central_area * square(std::min({colour()[0], colour()[1], colour()[2]}) + kBlackLevel);
  }
};

float darkening(const cv::Vec3b& light, const cv::Vec3b& dark) {
  float most = 0;
  for (int channel = 0; channel < 3; ++channel)
    most = std::max(most, static_cast<float>(light[channel] - dark[channel]) / (light[channel] + kBlackLevel));
  return most;
}

bool is_same_paper(const Patch& patch, const Patch& paper) {
  const double brightness = cv::norm(patch.colour()) / (cv::norm(paper.colour()) + 1);
  return brightness > 0.4 && tint_difference(patch.colour(), paper.colour()) < 0.2f &&
         patch.busyness() < paper.busyness() + 0.2;
}

/// The hull of the patch round the middle, if it has four sides and is lighter than the `paper` just beyond them.
Mask lighter_part(const cv::Mat3b& plain, const Mask& patch, const Mask& paper) {
  const Mask hull = hull_of(patch), beyond = paper & grown(hull, 8) & ~hull;
  if (hull(hull.rows / 2, hull.cols / 2) == 0 || cv::countNonZero(beyond) == 0) return {};
  const double step = cv::norm(cv::mean(plain, patch & ~shrunk(hull, 8))) / cv::norm(cv::mean(plain, beyond));
  return step > 1.06 && has_four_sides(outlines_of(hull).front()) ? hull : Mask();
}

}  // namespace

float tint_difference(const cv::Vec3f& a, const cv::Vec3f& b) {
  const auto ratio = [&](int channel) { return (a[channel] + kBlackLevel) / (b[channel] + kBlackLevel); };
  const auto [low, high] = std::minmax({ratio(0), ratio(1), ratio(2)});
  return 2 * (high - low) / (high + low);
}

Sheet find_sheet(const cv::Mat3b& image, const Mask& within) {
  const cv::Mat3b small = resized(image, fitted(image.size(), kSide));
  // The border is continued, so that a thin strip of table along it is not taken for a line.
  constexpr int kRadius = 3;
  cv::Mat3b padded;
  cv::copyMakeBorder(small, padded, kRadius, kRadius, kRadius, kRadius, cv::BORDER_REPLICATE);
  const cv::Mat3b plain =
      by_square(padded, cv::MORPH_CLOSE, kRadius)(whole(small) + cv::Point(kRadius, kRadius)).clone();
  const cv::Mat3b lightest = by_square(plain, cv::MORPH_DILATE, 1), darkest = by_square(plain, cv::MORPH_ERODE, 1);
  Mask even = resized(within, small.size()) > 127;
  for (int y = 0; y < small.rows; ++y)
    for (int x = 0; x < small.cols; ++x)
      if (darkening(lightest(y, x), darkest(y, x)) > 0.07f) even(y, x) = 0;

  cv::Mat1i labels;
  std::vector<Patch> patches(cv::connectedComponents(even, labels, 4));
  for (int y = 0; y < small.rows; ++y)
    for (int x = 0; x < small.cols; ++x) {
      if (labels(y, x) == 0) continue;
      Patch& patch = patches[labels(y, x)];
      ++patch.area;
      patch.central_area +=
          std::exp(-4 * (square((x + 0.5) / small.cols - 0.5) + square((y + 0.5) / small.rows - 0.5)));
      patch.colour_sum += cv::Vec3d(plain(y, x));
      patch.marked += darkening(plain(y, x), small(y, x)) > 0.07f ? 1 : 0;
    }
  const Patch paper = *std::ranges::max_element(patches, {}, &Patch::paper_score);
  if (paper.area < small.size().area() / 50) {
    const cv::Scalar mean = cv::mean(image, within);
    return {within, cv::Vec3d(mean[0], mean[1], mean[2])};
  }

  // A hard shadow or a large figure splits the paper. A pale or grey table passes for shade.
  std::vector<uchar> is_paper(patches.size());
  for (std::size_t label = 1; label < patches.size(); ++label)
    is_paper[label] = patches[label].area >= paper.area / 25 && is_same_paper(patches[label], paper) ? 255 : 0;
  std::transform(labels.begin(), labels.end(), even.begin(), [&](int label) { return is_paper[label]; });
  const auto enlarged = [&](const Mask& mask) { return Mask((resized(mask, image.size()) > 127) & within); };
  Sheet sheet{enlarged(hull_of(even)), paper.colour()};
  for (int label = 1; label < std::ssize(patches); ++label) {
    if (is_paper[label] == 0 || patches[label].area < small.size().area() / 20) continue;
    if (const Mask part = lighter_part(plain, labels == label, even); !part.empty()) sheet.lighter = enlarged(part);
  }
  return sheet;
}

}  // namespace gambol::puppet::cut
