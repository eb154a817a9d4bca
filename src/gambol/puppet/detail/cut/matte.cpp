// At the edge a pixel is a mix of the ground and of the figure's nearest pure colour. The share of the figure is its
// alpha, and the ground's share is taken out of its colour.

#include "gambol/puppet/detail/cut/cutting.h"

namespace gambol::puppet::cut {
namespace {

/// The part of the scene that holds the figure, at full size.
struct CloseUp {
  cv::Rect coarse;
  cv::Rect fine;

  CloseUp(const cv::Rect& box, cv::Size scene, cv::Size photo) : coarse(box) {
    const double across = static_cast<double>(photo.width) / scene.width;
    const double down = static_cast<double>(photo.height) / scene.height;
    fine = cv::Rect(cv::Point(cvRound(box.x * across), cvRound(box.y * down)),
                    cv::Point(cvRound(box.br().x * across), cvRound(box.br().y * down)));
  }
  /// Of a matrix that covers `coarse`.
  [[nodiscard]] cv::Mat enlarged(const cv::Mat& image) const { return resized(image, fine.size()); }
};

/// The ground's colour, continued under the figure.
cv::Mat3b ground_under(const cv::Mat3b& image, const Mask& covered) {
  const cv::Size size = fitted(image.size(), 320);
  cv::Mat3f small;
  resized(image, size).convertTo(small, CV_32F);
  cv::Mat3b ground;
  spread_into(small, resized(grown(covered, 2), size) > 0).convertTo(ground, CV_8U);
  return ground;
}

cv::Mat1b difference(const cv::Mat3b& a, const cv::Mat3b& b) {
  cv::Mat3b apart;
  cv::absdiff(a, b, apart);
  cv::Mat1b most(a.size());
  std::transform(apart[0], apart[0] + apart.total(), most[0],
                 [](const cv::Vec3b& pixel) { return std::max({pixel[0], pixel[1], pixel[2]}); });
  return most;
}

/// Makes alpha never fall on the way in, or the paper behind a thin outline would show through.
void carry_inwards(cv::Mat1b& alpha, const Mask& band, const cv::Mat1f& depth) {
  std::vector<cv::Point> pixels;
  cv::findNonZero(band, pixels);
  std::ranges::stable_sort(pixels, {}, [&](cv::Point pixel) { return depth(pixel); });
  for (const cv::Point& pixel : pixels) {
    float sum = 0, weight = 1e-6f;
    for (int y = std::max(pixel.y - 1, 0); y <= std::min(pixel.y + 1, alpha.rows - 1); ++y)
      for (int x = std::max(pixel.x - 1, 0); x <= std::min(pixel.x + 1, alpha.cols - 1); ++x) {
        const float outwards = std::max(0.0f, depth(pixel) - depth(y, x) - 0.3f);
        sum += outwards * alpha(y, x);
        weight += outwards;
      }
    alpha(pixel) = std::max(alpha(pixel), cv::saturate_cast<uchar>(sum / weight));
  }
}

/// The colour near `at` that is least like the ground.
cv::Vec3f mark_colour(const cv::Mat3b& image, const cv::Mat1b& contrast, cv::Point at, int reach) {
  const cv::Rect window = widened({at, cv::Size(1, 1)}, reach) & whole(image);
  const int step = 1 + reach / 4;
  cv::Vec3f sum = image(at);
  float total = 1;
  for (int y = window.y; y < window.br().y; y += step)
    for (int x = window.x; x < window.br().x; x += step) {
      const float weight = square(square(static_cast<float>(contrast(y, x))));
      sum += weight * cv::Vec3f(image(y, x));
      total += weight;
    }
  return sum / total;
}

}  // namespace

Cutout matte(const cv::Mat4b& photo, const Scene& scene, const Selection& selection, const Monitor& monitor) {
  const CloseUp near(widened(cv::boundingRect(selection.figure), 12) & whole(scene.image), scene.image.size(),
                     photo.size());
  const float scale = static_cast<float>(longer_side(photo.size())) / longer_side(scene.image.size());
  const cv::Mat3b image = colours_of(photo(near.fine));
  const Mask coarse = selection.figure(near.coarse).clone();
  const float reach = 1.5f * scale;
  Mask figure = near.enlarged(blurred(coarse, 0.5)) > 127;

  // Where colours chose the edge at a coarse size, they choose it again at full size.
  const Mask fixed = selection.kept | selection.dropped | scene.bridges | ~scene.allowed;
  Mask by_colour = scene.on_paper ? Mask(grown(selection.figure ^ scene.figure, 2) & ~scene.ink.blank) : scene.allowed;
  const float doubt = scene.on_paper ? 2 : 5;
  const Mask unsure = Mask(by_colour & ~fixed)(near.coarse) & grown(coarse, doubt) & ~shrunk(coarse, doubt);
  if (cv::countNonZero(unsure) > 0) {
    const Mask spine = scene.on_paper ? Mask(coarse & ~opened(coarse, doubt + 1)) : Mask::zeros(coarse.size());
    grab_band(image, near.enlarged(unsure & ~spine) > 127, figure, monitor);
  }
  monitor.progress("Cutting", 1);

  const cv::Mat1f depth = distance_to(~figure) - distance_to(figure);
  const Mask covered = scene.on_paper ? Mask(coarse | scene.ink.marks(near.coarse)) : coarse;
  const cv::Mat3b ground = near.enlarged(ground_under(scene.image(near.coarse), covered));
  const cv::Mat1b contrast = difference(scale > 2 ? cv::Mat3b(blurred(image, 0.25 * scale)) : image, ground);
  const cv::Mat1b pure = by_square(contrast, cv::MORPH_DILATE, cvCeil(reach));

  // Under a stroke, and where there is no mark to follow, the edge stays where it is and is only softened.
  cv::Mat1b alpha = blurred(figure, 0.4 * scale + 0.2);
  const int faintest = std::max(8, scene.ink.threshold / 2);
  Mask band = (cv::abs(depth) <= reach + 0.5f) & (pure > faintest) & (near.enlarged(fixed(near.coarse)) < 128);
  if (!scene.on_paper) band = 0;
  for (int pixel = 0; pixel < band.size().area(); ++pixel) {
    if (band(pixel) == 0) continue;
    // A pale mark beside a dark one is still a mark.
    const float share = static_cast<float>(contrast(pixel)) / std::min<int>(pure(pixel), 8 * faintest);
    const float inside = (depth(pixel) - 0.5f * reach) / (0.5f * reach + 0.5f);
    alpha(pixel) = cv::saturate_cast<uchar>(255 * std::max(smoothstep((share - 0.12f) / 0.48f), smoothstep(inside)));
  }
  carry_inwards(alpha, band, depth);
  const Mask fringe = grown(alpha < 200, std::max(1.0f, 0.6f * scale));
  alpha = blurred(alpha, std::max(0.55, 0.22 * scale));
  alpha &= by_square(pieces_touching(alpha > 127, figure), cv::MORPH_DILATE, cvCeil(0.5f * scale)) &
           (near.enlarged(scene.allowed(near.coarse)) > 127);

  // The fringe takes the colour of the marks beside it.
  Cutout cutout{Picture(image.cols, image.rows), near.fine.x, near.fine.y};
  cv::Mat4b pixels = view(cutout.figure);

  for (int y = 0; y < image.rows; ++y)
    for (int x = 0; x < image.cols; ++x) {
      cv::Vec3b colour = image(y, x);
      if (alpha(y, x) > 0 && fringe(y, x) != 0 && pure(y, x) > faintest) {
        const float own = smoothstep((static_cast<float>(contrast(y, x)) / pure(y, x) - 0.6f) / 0.35f);
        colour = own * cv::Vec3f(colour) + (1 - own) * mark_colour(image, contrast, {x, y}, cvCeil(reach));
      }
      pixels(y, x) = {colour[0], colour[1], colour[2], alpha(y, x)};
    }
  return cutout;
}

}  // namespace gambol::puppet::cut
