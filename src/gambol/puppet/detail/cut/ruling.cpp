#include <set>

#include "gambol/puppet/detail/cut/cutting.h"

namespace gambol::puppet::cut {
namespace {

constexpr int kFewestLines = 5;

struct Line {
  cv::Point2f from;
  cv::Point2f to;
  float angle;  ///< Of its normal.
};

float angle_between(const Line& a, const Line& b) { return std::abs(std::remainder(a.angle - b.angle, kPi)); }

/// The stretch of a Hough line that lies on the sheet, if it is marked nearly from end to end, and clear to its sides.
std::optional<Line> across_sheet(const cv::Vec2f& polar, const Mask& marks, const Mask& near, const Mask& sheet) {
  const cv::Point2f normal(std::cos(polar[1]), std::sin(polar[1])), along(-normal.y, normal.x);
  Line line{{}, {}, polar[1]};
  std::vector<uchar> marked;
  int alone = 0;
  const auto is_clear = [&](cv::Point at) { return !whole(marks).contains(at) || marks(at) == 0; };
  for (int step = -marks.cols - marks.rows; step < marks.cols + marks.rows; ++step) {
    const cv::Point at = polar[0] * normal + step * along;
    if (!whole(marks).contains(at) || sheet(at) == 0) continue;
    (marked.empty() ? line.from : line.to) = at;
    marked.push_back(near(at));
    alone += near(at) != 0 && is_clear(at + cv::Point(5 * normal)) && is_clear(at - cv::Point(5 * normal)) ? 1 : 0;
  }
  const int length = static_cast<int>(marked.size()), end = length / 5;
  const auto share = [&](int first, int count) {
    return static_cast<double>(std::count(marked.begin() + first, marked.begin() + first + count, 255)) / count;
  };
  if (end < 10 || alone < 0.4 * length || share(0, length) < 0.7 ||
      std::min(share(0, end), share(length - end, end)) < 0.35)
    return {};
  return line;
}

std::vector<Line> long_lines(const Mask& thin, const Mask& marks, const Mask& sheet, int side) {
  std::vector<cv::Vec2f> candidates;
  cv::HoughLines(resized(thin, thin.size() / 2) > 0, candidates, 1, radians(0.5f), std::max(20, side / 5));
  candidates.resize(std::min<std::size_t>(candidates.size(), 400));
  const Mask near = grown(marks, 2);
  std::vector<Line> lines;
  for (const cv::Vec2f& candidate : candidates) {
    const auto line = across_sheet({2 * candidate[0] + 0.5f, candidate[1]}, marks, near, sheet);
    const auto is_twin = [&](const Line& other) {
      return angle_between(*line, other) < radians(3) && cv::norm(line->from + line->to - other.from - other.to) < 12;
    };
    if (line && std::ranges::none_of(lines, is_twin)) lines.push_back(*line);
  }
  return lines;
}

/// Whether lines like this one lie apart all over the sheet. Those along a pair of outstretched arms don't.
bool is_one_of_many(const Line& line, const std::vector<Line>& lines, int side) {
  const cv::Point2f normal(std::cos(line.angle), std::sin(line.angle));
  std::set<int> strips;
  for (const Line& other : lines)
    if (angle_between(line, other) < radians(8))
      strips.insert(cvFloor(normal.dot(other.from + other.to) / 2 / (side / 16.0f)));
  return strips.size() >= kFewestLines;
}

/// The marks that run straight on for `length` at about this angle. A page may curve, so whole lines won't do.
Mask straight_runs(const Mask& marks, float angle, int length) {
  const int side = cvCeil(std::hypot(marks.cols, marks.rows));
  const cv::Mat1d turn = turn_into_square(marks.size(), angle - kPi / 2, side);
  Mask level, runs;
  cv::warpAffine(marks, level, turn, {side, side}, cv::INTER_NEAREST);
  cv::morphologyEx(level, level, cv::MORPH_OPEN, Mask::ones(1, length | 1));
  cv::warpAffine(level, runs, turn, marks.size(), cv::INTER_NEAREST | cv::WARP_INVERSE_MAP);
  return runs;
}

}  // namespace

void erase_ruling(cv::Mat1b& strength, const Mask& sheet, int threshold) {
  const int side = cvRound(std::sqrt(cv::countNonZero(sheet)));
  const Mask marks = strength > 0.8 * threshold, thin = marks & ~opened(marks, 4);
  if (side < 64 || std::min(marks.cols, marks.rows) < 8 || cv::countNonZero(thin) < kFewestLines * side) return;
  const std::vector<Line> lines = long_lines(thin, marks, sheet, side);

  const Mask near = grown(marks, 1.5f);
  Mask ruled = Mask::zeros(marks.size());
  std::vector<Line> directions;
  for (const Line& line : lines) {
    const auto alike = [&](const Line& other) { return angle_between(line, other) < radians(1.2f); };
    if (!is_one_of_many(line, lines, side) || std::ranges::any_of(directions, alike)) continue;
    directions.push_back(line);
    ruled |= straight_runs(near, line.angle, side / 6);
  }
  if (directions.empty()) return;

  // What is drawn over a printed line is darker than the line is elsewhere. A margin may be darker than the rest.
  const cv::Mat1b peaks = by_square(strength, cv::MORPH_DILATE, 2);
  const auto ceiling_in = [&](const Mask& where) { return 1.3 * quantile(peaks, where, 0.6) + 0.5 * threshold; };
  cv::Mat1b ceiling = cv::Mat1b::zeros(marks.size());
  ceiling.setTo(ceiling_in(ruled & thin), ruled);
  for (const Line& line : lines) {
    const auto crosses = [&](const Line& other) { return angle_between(line, other) > radians(82); };
    const auto follows = [&](const Line& other) { return angle_between(line, other) < radians(8); };
    if (std::ranges::none_of(directions, crosses) || std::ranges::any_of(directions, follows)) continue;
    Mask middle = Mask::zeros(marks.size());
    cv::line(middle, line.from, line.to, 255);
    ceiling.setTo(ceiling_in(middle), grown(middle, 4));
  }
  strength.setTo(0, strength <= by_square(ceiling, cv::MORPH_DILATE, 1));
}

}  // namespace gambol::puppet::cut
