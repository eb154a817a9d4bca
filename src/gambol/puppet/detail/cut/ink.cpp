// Marks are told from shade by two facts: a mark is darker than the paper on all sides, and its edge is sharp.

#include "gambol/puppet/detail/cut/cutting.h"

namespace gambol::puppet::cut {
namespace {

/// Raises every dark basin that doesn't drain off the sheet to the level of its rim (grey-scale reconstruction).
cv::Mat3b without_basins(const cv::Mat3b& image, const Mask& sheet) {
  cv::Mat3b level = image.clone();
  if (std::min(image.cols, image.rows) < 3) return level;
  const cv::Rect inner = widened(whole(image), -1);
  level(inner).setTo(cv::Scalar::all(255), shrunk(sheet, 1)(inner));
  for (bool changed = true; changed;) {
    changed = false;
    for (const int step : {1, -1})
      for (int y = step > 0 ? 1 : image.rows - 2; y > 0 && y < image.rows - 1; y += step)
        for (int x = step > 0 ? 1 : image.cols - 2; x > 0 && x < image.cols - 1; x += step)
          for (int channel = 0; channel < 3; ++channel) {
            const uchar drained =
                std::max(image(y, x)[channel], std::min(level(y - step, x)[channel], level(y, x - step)[channel]));
            changed = changed || drained < level(y, x)[channel];
            level(y, x)[channel] = std::min(level(y, x)[channel], drained);
          }
  }
  return level;
}

/// The picture as if nothing were drawn. Closing lifts lines and keeps the steps at shadows and at the table; areas
/// of colour too wide for it are basins.
cv::Mat3b bare_paper(const cv::Mat3b& image, const Mask& sheet) {
  const int radius = std::max(6, longer_side(image.size()) / 50);
  cv::Mat3b paper = by_square(image, cv::MORPH_CLOSE, radius);
  // That also shaves the corners off shadows, which grow back here.
  const cv::Mat3b without_lines = by_square(image, cv::MORPH_CLOSE, radius / 4 + 1);
  for (int step = 0; step < radius; ++step) cv::max(by_square(paper, cv::MORPH_ERODE, 2), without_lines, paper);
  const cv::Mat3b small = resized(paper, fitted(image.size(), 256)),
                  lifted = without_basins(small, resized(sheet, small.size()) > 127);
  Mask level;
  cv::inRange(lifted - small, cv::Scalar::all(0), cv::Scalar::all(12), level);
  const Mask basins = resized(grown(~level, 1.5f), image.size()) > 127;
  cv::Mat(cv::max(paper, resized(lifted, image.size()))).copyTo(paper, basins);
  return paper;
}

/// In 255ths of `light`, in the channel where it is most.
cv::Mat1b darkness(const cv::Mat3b& image, const cv::Mat3b& light) {
  cv::Mat3b shares;
  cv::divide(light - image, light + cv::Scalar::all(1), shares, 255);
  std::vector<cv::Mat> channels;
  cv::split(shares, channels);
  return cv::Mat(cv::max(channels[0], cv::Mat(cv::max(channels[1], channels[2]))));
}

/// A faint mark counts if it leads to a clear one, or is too long for grain. The blur and ringing beside a dark line
/// don't count.
Mask marks_above(const cv::Mat1b& sharp, int threshold) {
  const Mask faint = (sharp > threshold) & (sharp > by_square(sharp, cv::MORPH_DILATE, 1) * 0.4) &
                     (sharp > by_square(sharp, cv::MORPH_DILATE, 6) * 0.15);
  Mask sure = sharp > 1.8 * threshold;
  for (const Outline& outline : outlines_of(faint))
    if (longer_side(cv::boundingRect(outline).size()) > longer_side(sharp.size()) / 40) sure(outline[0]) = 255;
  return pieces_touching(faint, sure);
}

}  // namespace

Ink find_ink(const cv::Mat3b& image, const Sheet& sheet) {
  const cv::Mat3b smooth = blurred(image, 0.6), paper = bare_paper(smooth, sheet.area);
  // Measured against the nearest paper alone, soft shade is nothing, and so is the middle of a wide mark.
  cv::Mat1b sharp = darkness(smooth, cv::Mat(cv::min(paper, by_square(smooth, cv::MORPH_DILATE, 4))));

  // Low quantiles, since a figure may cover half of the sheet.
  const int grain = quantile(sharp, sheet.area, 0.4), spread = grain - quantile(sharp, sheet.area, 0.1);
  Ink ink{.threshold = std::max(10, grain + 4 * spread + 6)};
  sharp.setTo(0, ~sheet.area);
  erase_ruling(sharp, sheet.area, ink.threshold);

  ink.marks = marks_above(sharp, ink.threshold);
  // A drawing in hard pencil is barely above the grain, and is followed further down into it.
  const cv::Rect page = cv::boundingRect(sheet.area), middle = widened(page, -std::min(page.width, page.height) / 10);
  if (!middle.empty() && cv::countNonZero(ink.marks(middle)) > 0 &&
      quantile(sharp(middle), ink.marks(middle), 0.75) < 1.7 * ink.threshold) {
    ink.threshold = ink.threshold * 7 / 10;
    ink.marks = marks_above(sharp, ink.threshold);
  }

  Mask coloured(image.size());
  ink.blank.create(image.size());
  for (int y = 0; y < image.rows; ++y)
    for (int x = 0; x < image.cols; ++x) {
      const cv::Vec3f colour = smooth(y, x);
      const float tint = tint_difference(colour, sheet.colour);
      coloured(y, x) = tint > 0.4f ? 255 : 0;
      ink.blank(y, x) = tint < 0.15f && colour.dot(colour) > square(0.4f) * sheet.colour.dot(sheet.colour) ? 255 : 0;
    }
  // Wide areas are filled, also where they run off the picture and so are no basin.
  ink.marks |= opened(coloured & sheet.area, 4);
  ink.blank &= ~ink.marks;
  return ink;
}

}  // namespace gambol::puppet::cut
