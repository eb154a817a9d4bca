// Which of the things on a page is the figure.

#include "gambol/puppet/detail/cut/cutting.h"

namespace gambol::puppet::cut {
namespace {

struct Piece {
  Outline outline;
  Outline hull;
  cv::Rect box;
  double area = 0;
  double score = 0;
  bool plain = false;  ///< It has few corners.
  bool frame = false;  ///< Large and four-sided: the sheet's own edge, or a border drawn round the figure.
};

Piece measure(Outline outline, const cv::Rect& page) {
  Piece piece{std::move(outline)};
  piece.box = cv::boundingRect(piece.outline);
  const double length = cv::arcLength(piece.outline, true);
  piece.area = cv::contourArea(piece.outline) + length / 2 + 1;
  Outline corners;
  cv::approxPolyDP(piece.outline, corners, std::max(2.5, 0.02 * longer_side(piece.box.size())), true);
  cv::convexHull(piece.outline, piece.hull);
  const double hull_area = cv::contourArea(piece.hull);
  piece.frame = piece.area > page.area() / 16.0 && piece.area > 0.9 * hull_area && has_four_sides(piece.hull);

  // Pencils, folds and the paper's edges have few corners, and lie off to the side.
  double centrality = 0;
  for (const cv::Point& point : piece.outline)
    centrality += std::exp(-6 * (square((point.x - page.x + 0.5) / page.width - 0.5) +
                                 square((point.y - page.y + 0.5) / page.height - 0.5)));
  piece.plain = corners.size() <= 6 && !piece.frame;
  piece.score = std::sqrt(piece.area * hull_area) * centrality / static_cast<double>(piece.outline.size()) *
                (piece.plain ? 0.05 : 1);
  return piece;
}

/// Dust, the corner of a shadow or a strip of table: no drawing, even on a page that has nothing else.
bool is_stray(const Piece& piece, const cv::Rect& page) {
  const int length = longer_side(piece.box.size()), side = longer_side(page.size());
  const bool at_edge = (piece.box & widened(page, -2)) != piece.box;
  const bool in_margin = at_edge && (piece.box & widened(page, -std::min(page.width, page.height) / 10)).empty();
  return length < std::max(6, side / 25) || in_margin ||
         (piece.plain && piece.area < page.area() / 25.0 && (at_edge || length < side / 8));
}

/// The edge of a sheet, or a drawn border, with a side missing: it is hollow, and another piece lies in its middle.
bool is_broken_frame(const Piece& piece, const std::vector<Piece>& pieces, const cv::Rect& page, cv::Size size) {
  const double hull_area = cv::contourArea(piece.hull);
  if (hull_area < page.area() / 16.0 || piece.area > hull_area / 2 || !has_four_sides(piece.hull)) return false;
  const Mask middle = shrunk(filled({piece.hull}, size), 0.25f * std::sqrt(hull_area));
  return cv::mean(filled({piece.outline}, size), middle)[0] < 0.02 * 255 &&
         std::ranges::any_of(
             pieces,
             [&](const Piece& other) {
               return &other != &piece && longer_side(other.box.size()) > longer_side(piece.box.size()) / 6 &&
                      middle((other.box.tl() + other.box.br() - cv::Point(1, 1)) / 2) != 0;
             });
}

/// Joins to `figure` the pieces that a small gap parts from it: a head above its neck, a faint line in dashes.
/// Returns the bridges.
Mask attach_near(Mask& figure, std::vector<Piece> others, const Piece& main) {
  Mask bridges = Mask::zeros(figure.size());
  const double side = longer_side(main.box.size());
  std::erase_if(others, [&](const Piece& piece) {
    return longer_side(piece.box.size()) < std::max(5.0, side / 50) || piece.frame;
  });
  for (int round = 0; round < 16; ++round) {
    const cv::Mat1f distance = distance_to(figure);
    const auto joins = [&](const Piece& piece) {
      Outline edge;
      for (std::size_t corner = 0; corner < piece.outline.size(); ++corner) {
        cv::LineIterator walk(figure, piece.outline[corner], piece.outline[(corner + 1) % piece.outline.size()]);
        for (int step = 0; step < walk.count; ++step, ++walk) edge.push_back(walk.pos());
      }
      const cv::Point from = *std::ranges::min_element(edge, {}, [&](cv::Point point) { return distance(point); });
      const double length =
          piece.plain && piece.box.width > side / 2 ? 0 : longer_side(piece.box.size());  // Not the ground.
      if (distance(from) > std::min(2 + 0.006 * side + 0.15 * length, 0.035 * side)) return false;
      cv::Point to = from;
      for (cv::Point last(-1, -1); to != last;) {
        last = to;
        const cv::Rect near = widened({to, cv::Size(1, 1)}, 1) & whole(figure);
        if (distance(to) > 0) cv::minMaxLoc(distance(near), nullptr, nullptr, &to);
        if (distance(last) > 0) to += near.tl();
      }
      cv::fillPoly(figure, std::vector<Outline>{piece.outline}, 255);
      cv::line(bridges, from, to, 255, std::clamp(cvRound(std::sqrt(piece.area) / 24), 2, 6));
      return true;
    };
    if (std::erase_if(others, joins) == 0) break;
    figure |= bridges;
  }
  return bridges;
}

struct Finding {
  Ink ink;
  Mask figure;
  Mask bridges;
  double clutter = 0;  ///< The share of the sheet round the figure that is marked.
};

Finding find_figure(const cv::Mat3b& image, const Mask& within, const Mask& allowed, int frames_left);

Finding find_on_sheet(const cv::Mat3b& image, const Sheet& sheet, const Mask& within, const Mask& allowed,
                      int frames_left) {
  Finding found{find_ink(image, sheet), Mask::zeros(image.size()), Mask::zeros(image.size())};
  const cv::Rect page = cv::boundingRect(sheet.area & allowed);
  std::vector<Piece> pieces;
  for (Outline& outline : outlines_of(enclosed_by(found.ink.marks & allowed) & allowed))
    pieces.push_back(measure(std::move(outline), page));
  auto best = std::ranges::max_element(pieces, {}, &Piece::score);
  while (best != pieces.end() && is_broken_frame(*best, pieces, page, image.size())) {
    pieces.erase(best);
    best = std::ranges::max_element(pieces, {}, &Piece::score);
  }
  if (best == pieces.end() || is_stray(*best, page)) return found;

  const Piece main = std::move(*best);
  found.figure = filled({main.outline}, image.size());
  if (main.frame && frames_left > 0) {
    const Mask inner = shrunk(hull_of(found.figure) & shrunk(Mask(within), 1), longer_side(main.box.size()) / 40.0f);
    Mask clear_of_border = Mask::zeros(image.size());
    clear_of_border(widened(whole(image), -std::min(image.cols, image.rows) / 40)) = 255;
    Finding framed = find_figure(image, inner & clear_of_border, allowed, frames_left - 1);
    // An empty sheet is a blank page, but a square of paint is a figure.
    // With a large drawing on it, a sheet may be much dimmer than the table.
    const bool drawn_on = longer_side(cv::boundingRect(framed.figure).size()) > 0.6 * longer_side(main.box.size());
    const bool pale = tint_difference(sheet.colour, cv::Vec3d(cv::mean(image, inner).val)) < 0.4f &&
                      cv::norm(cv::mean(image, inner)) > (drawn_on ? 0.3 : 0.6) * cv::norm(sheet.colour);
    if (pale || cv::norm(cv::mean(image, inner)) > cv::norm(sheet.colour)) return framed;
  }
  pieces.erase(best);
  found.bridges = attach_near(found.figure, std::move(pieces), main);
  free_legs(found.figure, found.ink.blank);
  const Mask around = sheet.area & ~found.figure;
  found.clutter = cv::mean(found.ink.marks, around)[0] / 255;
  return found;
}

Finding find_figure(const cv::Mat3b& image, const Mask& within, const Mask& allowed, int frames_left) {
  const Sheet sheet = find_sheet(image, within);
  Finding found = find_on_sheet(image, sheet, within, allowed, frames_left);
  if (sheet.lighter.empty() || frames_left == 0) return found;
  // The grain of a pale table passes for marks. A whole figure on the lighter part is the likelier drawing.
  const int area = cv::countNonZero(found.figure);
  if (area > 0 && cv::countNonZero(found.figure & ~sheet.lighter) <= area / 20) return found;
  const Mask inner = shrunk(sheet.lighter, 2);
  Finding on_part = find_figure(image, inner, allowed, 0);
  const bool is_whole =
      cv::countNonZero(on_part.figure) > 0 && cv::countNonZero(on_part.figure & ~shrunk(inner, 4)) == 0;
  return is_whole ? on_part : found;
}

/// Whether a nearly black ground lies all round a light shape that is too ragged to be a sheet.
bool is_shape_on_black(const cv::Mat1b& grey) {
  Mask border = Mask::zeros(grey.size());
  cv::rectangle(border, whole(grey), 255, 3);
  const int ground = quantile(grey, border, 0.95);
  const std::vector<Outline> shapes = outlines_of(grey > 1.5 * ground + 20);
  if (ground > 50 || shapes.empty()) return false;
  const Piece shape = measure(
      std::ranges::max(shapes, {}, [](const Outline& outline) { return cv::contourArea(outline); }), whole(grey));
  return shape.area < 0.7 * cv::contourArea(shape.hull) &&
         quantile(grey, filled({shape.outline}, grey.size()), 0.5) > 2 * ground + 50;
}

/// Chalk on a board, or bright lines or paint on a dark screen.
bool is_light_on_dark(const cv::Mat3b& image) {
  cv::Mat1b grey, ground;
  cv::cvtColor(resized(image, fitted(image.size(), 384)), grey, cv::COLOR_RGB2GRAY);
  const cv::Rect middle(grey.cols / 5, grey.rows / 5, grey.cols - 2 * (grey.cols / 5), grey.rows - 2 * (grey.rows / 5));
  const Mask all(grey.size(), 255);
  if (quantile(grey, all, 0.6) > 100) return false;
  if (is_shape_on_black(grey)) return true;
  cv::medianBlur(grey, ground, 21);
  return cv::norm(cv::Mat(grey - ground)(middle)) > 1.5 * cv::norm(cv::Mat(ground - grey)(middle));
}

}  // namespace

Scene study(const cv::Mat3b& image, const Mask& allowed) {
  const cv::Mat3b dark_on_light = is_light_on_dark(image) ? cv::Mat3b(~image) : image;
  Finding found = find_figure(dark_on_light, Mask(image.size(), 255), allowed, 2);
  const bool on_paper = found.ink.threshold < 80 && found.clutter < 0.3;
  if (!on_paper) found.ink.blank = 0;
  return {image, allowed, found.ink, on_paper, on_paper ? found.figure : grab_box(image, allowed), found.bridges};
}

}  // namespace gambol::puppet::cut
