#include "gambol/puppet/detail/silhouette.h"

#include <opencv2/imgproc.hpp>
#include <queue>

#include "gambol/core/error.h"

namespace gambol::puppet {
namespace {

constexpr int kFaintest = 24;  // The least alpha that counts as figure.
constexpr int kBorder = 12;    // Empty cells round the figure: room for bridges and a margin.
constexpr int kMostPieces = 100;

cv::Mat view(Silhouette& shape) { return {shape.height, shape.width, CV_8U, shape.solid.data()}; }

/// To the nearest zero.
std::vector<float> distances(const cv::Mat& cells) {
  std::vector<float> result(cells.total());
  cv::Mat wrapped(cells.size(), CV_32F, result.data());
  cv::distanceTransform(cells, wrapped, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  return result;
}

cv::Rect visible_box(const Picture& figure) {
  int left = figure.width(), right = -1, top = figure.height(), bottom = -1;
  const Colour* pixel = figure.pixels().data();
  for (int y = 0; y < figure.height(); ++y)
    for (int x = 0; x < figure.width(); ++x, ++pixel) {
      if (pixel->a < kFaintest) continue;
      left = std::min(left, x);
      right = std::max(right, x);
      top = std::min(top, y);
      bottom = y;
    }
  if (right < 0) throw Error("the picture is wholly transparent", "cut the figure out first");
  return {left, top, right - left + 1, bottom - top + 1};
}

/// Joins each piece to the nearest larger one.
void bridge_pieces(Silhouette& shape) {
  cv::Mat cells = view(shape), labels;
  const int count = cv::connectedComponents(cells, labels, 8, CV_32S);
  if (count <= 2) return;
  struct Piece {
    int area = 0;
    std::vector<cv::Point> rim;
  };
  std::vector<Piece> pieces(count);
  for (int cell = 0; cell < shape.cells(); ++cell) {
    if (!shape.solid[cell]) continue;
    Piece& piece = pieces[labels.at<int>(cell)];
    ++piece.area;
    if (std::ranges::any_of(shape.neighbours(), [&](int step) { return !shape.solid[cell + step]; }))
      piece.rim.emplace_back(cell % shape.width, cell / shape.width);
  }
  std::vector<int> order(count - 1);
  std::iota(order.begin(), order.end(), 1);
  std::ranges::sort(order, {}, [&](int piece) { return std::pair(-pieces[piece].area, piece); });
  order.resize(std::min(count - 1, kMostPieces));
  std::erase_if(order, [&](int piece) { return pieces[piece].area * 5000.0 < pieces[order[0]].area; });
  std::vector<std::uint8_t> kept(count);
  for (const int piece : order) kept[piece] = 1;
  for (int cell = 0; cell < shape.cells(); ++cell) shape.solid[cell] = kept[labels.at<int>(cell)];

  std::vector<cv::Point> joined = pieces[order[0]].rim;
  for (const int piece : order | std::views::drop(1)) {
    const std::vector<cv::Point>& rim = pieces[piece].rim;
    std::pair nearest(rim[0], joined[0]);
    double least = std::numeric_limits<double>::max();
    for (std::size_t index = 0; index < rim.size(); index += 1 + rim.size() / 100)
      for (const cv::Point& other : joined) {
        const double gap = (other - rim[index]).ddot(other - rim[index]);
        if (gap >= least) continue;
        least = gap;
        nearest = {rim[index], other};
      }
    cv::line(cells, nearest.first, nearest.second, 1, std::clamp(static_cast<int>(shape.size / 100), 2, kBorder / 2));
    joined.insert(joined.end(), rim.begin(), rim.end());
  }
}

/// Fills each hole for whose area and largest disc `wanted` holds.
void fill_holes(Silhouette& shape, const std::function<bool(float area, float radius)>& wanted) {
  const cv::Mat empty = view(shape) == 0;
  cv::Mat labels;
  const int count = cv::connectedComponents(empty, labels, 4, CV_32S);
  const int outside = labels.at<int>(0);
  if (count <= 2) return;
  const std::vector<float> room = distances(empty);
  std::vector<float> areas(count), radii(count);
  for (int cell = 0; cell < shape.cells(); ++cell) {
    const int hole = labels.at<int>(cell);
    areas[hole] += 1;
    radii[hole] = std::max(radii[hole], room[cell]);
  }
  for (int cell = 0; cell < shape.cells(); ++cell)
    if (const int hole = labels.at<int>(cell); hole > 0 && hole != outside && wanted(areas[hole], radii[hole]))
      shape.solid[cell] = 1;
}

/// Whether filling the cell joins nothing and closes no gap: Yokoi's connectivity number is 1.
bool is_simple(const Silhouette& shape, int cell) {
  const auto steps = shape.neighbours();
  const auto empty = [&](int turn) { return shape.solid[cell + steps[turn % 8]] == 0; };
  int gaps = 0;
  for (int turn = 0; turn < 8; turn += 2) gaps += empty(turn) && !(empty(turn + 1) && empty(turn + 2)) ? 1 : 0;
  return gaps == 1;
}

}  // namespace

Silhouette find_silhouette(const Picture& figure, int size) {
  const cv::Rect box = visible_box(figure);
  const auto longer = static_cast<float>(std::max(box.width, box.height));
  Silhouette shape;
  // Enlarging a picture much would turn its pixels into corners of the outline.
  shape.scale = std::min(static_cast<float>(size) / longer, std::max(1.5f, 200 / longer));
  shape.size = longer * shape.scale;
  shape.origin = Vec2(box.x, box.y) - Vec2::Constant((kBorder - 0.5f) / shape.scale);
  const auto first_cell = [&](int pixel) {
    return kBorder + static_cast<int>(static_cast<float>(pixel) * shape.scale);
  };
  const auto end_cell = [&](int pixel) {
    return kBorder + static_cast<int>(std::ceil(static_cast<float>(pixel + 1) * shape.scale));
  };
  shape.width = end_cell(box.width - 1) + kBorder;
  shape.height = end_cell(box.height - 1) + kBorder;
  shape.solid.resize(shape.cells());
  for (int y = 0; y < box.height; ++y)
    for (int x = 0; x < box.width; ++x) {
      const int start = x;
      while (x < box.width && figure.get(box.x + x, box.y + y).a >= kFaintest) ++x;
      if (x == start) continue;
      view(shape)(cv::Range(first_cell(y), end_cell(y)), cv::Range(first_cell(start), end_cell(x - 1))) = 1;
    }
  bridge_pieces(shape);
  fill_holes(shape, [&](float area, float) { return area < square(shape.size / 70); });
  return shape;
}

std::vector<float> thickness(const Silhouette& shape) {
  return distances(cv::Mat(shape.solid).reshape(1, shape.height));
}

void fill_wide_holes(Silhouette& shape, float radius) {
  fill_holes(shape, [=](float, float largest) { return largest >= radius; });
}

void fill_hole_at(Silhouette& shape, const Vec2& point, float depth) {
  const int cell = shape.cell_at(point);
  if (shape.solid[cell] || distances(view(shape) == 0)[cell] <= depth) return;
  cv::Mat filled = view(shape).clone();
  cv::floodFill(filled, {cell % shape.width, cell / shape.width}, 1);
  if (filled.at<std::uint8_t>(0) == 0) filled.copyTo(view(shape));
}

void thicken(Silhouette& shape, float margin) {
  const std::vector<float> away = distances(view(shape) == 0);
  std::vector<std::pair<float, int>> band;
  for (int cell = 0; cell < shape.cells(); ++cell)
    if (!shape.solid[cell] && away[cell] <= margin) band.emplace_back(away[cell], cell);
  std::ranges::sort(band);
  // A crack fills from its closed end, which may come last in the order.
  for (std::size_t left = band.size() + 1; band.size() < left; std::ranges::reverse(band)) {
    left = band.size();
    for (const auto& [distance, cell] : band) shape.solid[cell] = is_simple(shape, cell) ? 1 : 0;
    std::erase_if(band, [&](const auto& entry) { return shape.solid[entry.second] != 0; });
  }
}

Spread spread(const Silhouette& shape, const std::vector<int>& sources, const std::vector<float>& toll,
              const std::vector<float>& lead) {
  Spread found{std::vector(shape.cells(), std::numeric_limits<float>::infinity()), std::vector(shape.cells(), -1),
               std::vector(shape.cells(), -1)};
  using Entry = std::pair<float, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  for (int index = 0; index < std::ssize(sources); ++index) {
    if (!shape.solid[sources[index]]) continue;
    found.cost[sources[index]] = lead.empty() ? 0 : -lead[sources[index]];
    found.source[sources[index]] = index;
    open.emplace(found.cost[sources[index]], sources[index]);
  }
  const auto steps = shape.neighbours();
  while (!open.empty()) {
    const auto [cost, cell] = open.top();
    open.pop();
    if (cost > found.cost[cell]) continue;
    for (int turn = 0; turn < 8; ++turn) {
      const int next = cell + steps[turn];
      if (!shape.solid[next]) continue;
      const float total = cost + (turn % 2 == 0 ? 1 : std::numbers::sqrt2_v<float>)*(toll.empty() ? 1 : toll[next]);
      if (total >= found.cost[next]) continue;
      found.cost[next] = total;
      found.previous[next] = cell;
      found.source[next] = found.source[cell];
      open.emplace(total, next);
    }
  }
  return found;
}

}  // namespace gambol::puppet
