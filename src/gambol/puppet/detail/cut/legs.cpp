// A puppet can only walk if its legs are free of each other and of the ground.

#include "gambol/puppet/detail/cut/cutting.h"

namespace gambol::puppet::cut {
namespace {

/// Takes away a line of ground that is wider than the figure on it, and the paper that it shuts in between the legs.
void lift_off_ground(Mask& figure, const Mask& blank) {
  const int level = figure.rows - figure.rows / 6;
  const cv::Rect body = cv::boundingRect(figure.rowRange(0, level));
  if (level == figure.rows || figure.cols < 1.25 * body.width) return;
  std::vector<int> bottoms(figure.cols), thicknesses;
  for (int x = 0; x < figure.cols; ++x) {
    const cv::Rect span = cv::boundingRect(figure.col(x));
    bottoms[x] = span.br().y;
    if (bottoms[x] <= level) return;
    if (x < body.x || x >= body.br().x) thicknesses.push_back(span.height);
  }
  std::ranges::sort(thicknesses);
  const int thickness = thicknesses[thicknesses.size() * 3 / 4] + 2;
  // A tail or a long shoe is thicker, or sticks out on one side only.
  if (thickness > figure.rows / 25 || std::min(body.x, figure.cols - body.br().x) < figure.cols / 20) return;

  Mask ground = Mask::zeros(figure.size());
  for (int x = 0; x < figure.cols; ++x) ground.col(x).rowRange(bottoms[x] - thickness, bottoms[x]) = 255;
  std::vector<Outline> rooms = outlines_of(pieces_touching(figure & blank, grown(ground, 2), 4));
  std::erase_if(rooms, [&](const Outline& room) { return cv::boundingRect(room).height < figure.rows / 8; });
  std::ranges::sort(rooms, {}, [](const Outline& room) { return cv::boundingRect(room).x; });
  // Of three rooms, the outer two are legs in outline.
  if (rooms.size() % 2 == 1) ground |= filled({rooms[rooms.size() / 2]}, figure.size());
  figure.setTo(0, ground);
  Mask above = figure.clone();
  above.rowRange(level, figure.rows) = 0;
  pieces_touching(figure, above).copyTo(figure);
}

/// Feet that touch shut in the paper between the legs. It is the one tall, empty room low in the figure that has a
/// leg on either side.
void open_between_legs(Mask& figure, const Mask& blank) {
  const cv::Rect box = whole(figure);
  const Mask bare = figure & blank;
  std::vector<Mask> gaps;
  for (const Outline& outline : outlines_of(bare)) {
    const cv::Rect room = cv::boundingRect(outline);
    if (room.height < std::max(box.height / 8, 3 * room.width / 2) || room.y < 0.4 * box.height ||
        room.br().y < 0.85 * box.height)
      continue;
    const Mask gap = filled({outline}, box.size());
    int flanked = 0;
    for (int y = room.y; y < room.br().y; ++y) {
      const cv::Rect span = cv::boundingRect(gap.row(y));
      int left = 0, right = 0;
      while (span.x - left > 0 && figure(y, span.x - left - 1) != 0) ++left;
      while (span.br().x + right < box.width && figure(y, span.br().x + right) != 0) ++right;
      flanked += std::min(left, right) > std::max(box.height / 40, std::max(left, right) / 2) &&
                         std::max(left, right) < box.height / 5
                     ? 1
                     : 0;
    }
    // Pleats end at a level hem, and the gap narrows to where the feet meet.
    const bool pinched = cv::countNonZero(gap.row(room.br().y - 1 - room.height / 50)) < room.width / 2;
    if (flanked > 0.7 * room.height && pinched && cv::mean(bare, gap)[0] > 0.97 * 255) gaps.push_back(gap);
  }
  if (gaps.size() != 1) return;
  const cv::Rect room = cv::boundingRect(gaps[0]);
  const cv::Point toe(cv::boundingRect(gaps[0].row(room.br().y - 1)).x, room.br().y - 1);
  figure.setTo(0, gaps[0]);
  cv::line(figure, toe, {toe.x, box.height}, 0, 3);
}

}  // namespace

void free_legs(Mask& figure, const Mask& blank) {
  for (const auto step : {lift_off_ground, open_between_legs}) {
    const cv::Rect box = cv::boundingRect(figure);
    Mask part = figure(box);
    if (!box.empty()) step(part, blank(box));
  }
}

}  // namespace gambol::puppet::cut
