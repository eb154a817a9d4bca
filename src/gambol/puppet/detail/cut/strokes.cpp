// GrabCut knows colours only, and the inside of a line drawing has the colour of the paper round it. So bare paper is
// decided by what encloses it, and GrabCut decides the rest.

#include "gambol/puppet/detail/cut/cutting.h"
#include "gambol/tasks/detail/parallel.h"

namespace gambol::puppet::cut {
namespace {

constexpr int kCoarseArea = 160 * 160;

cv::Size coarse_size(cv::Size size, int area) {
  return fitted(size, cvRound(longer_side(size) * std::sqrt(static_cast<double>(area) / size.area())));
}

/// OpenCV's k-means draws on the thread's generator.
void grab_cut(const cv::Mat3b& image, cv::Mat1b& labels, cv::Mat& ground, cv::Mat& figure, int iterations, int mode) {
  const cv::RNG before = std::exchange(cv::theRNG(), cv::RNG(1));
  cv::grabCut(image, labels, {}, ground, figure, iterations, mode);
  cv::theRNG() = before;
}

/// The pixels of `figure` once those that are `open` have been decided. Each side's colours come from its samples.
Mask grab(const cv::Mat3b& image, const Mask& figure, const Mask& open, const Mask& figure_samples,
          const Mask& ground_samples) {
  constexpr int kSamples = 600, kComponents = 5;
  std::vector<cv::Vec3b> colours;
  std::vector<uchar> sides;
  for (const int side : {cv::GC_BGD, cv::GC_FGD}) {
    std::vector<cv::Point> points;
    cv::findNonZero(side == cv::GC_FGD ? figure_samples : ground_samples, points);
    if (points.empty()) return figure.clone();
    const int count = std::clamp(static_cast<int>(points.size()), 4 * kComponents, kSamples);
    // A little noise keeps a model of flat colour from being too narrow to hold anything else.
    cv::RNG noise(2);
    for (int sample = 0; sample < count; ++sample) {
      const cv::Vec3f jitter(noise.uniform(-5.0f, 5.0f), noise.uniform(-5.0f, 5.0f), noise.uniform(-5.0f, 5.0f));
      colours.emplace_back(cv::Vec3f(image(points[sample * points.size() / count])) + jitter);
      sides.push_back(side);
    }
  }
  cv::Mat ground_model, figure_model;
  cv::Mat1b sample_sides(sides), labels = figure & cv::GC_FGD;
  grab_cut(cv::Mat3b(colours), sample_sides, ground_model, figure_model, 0, cv::GC_INIT_WITH_MASK);
  labels |= open & cv::GC_PR_BGD;
  grab_cut(image, labels, ground_model, figure_model, 1, cv::GC_EVAL_FREEZE_MODEL);
  return (labels & 1) != 0;
}

Mask painted(const CutStroke& stroke, cv::Size size) {
  constexpr int kShift = 4;
  const auto fixed = [](const Vec2& point) {
    const Vec2 at = (point.cwiseMax(-3e4f).cwiseMin(3e4f).array() - 0.5f) * (1 << kShift);
    return cv::Point(cvRound(at.x()), cvRound(at.y()));
  };
  Mask paint = Mask::zeros(size);
  const int thickness = cvRound(std::clamp(2 * stroke.radius, 2.0f, 2.0f * kWorkingSide));
  for (std::size_t point = 0; point < stroke.points.size(); ++point)
    cv::line(paint, fixed(stroke.points[point == 0 ? 0 : point - 1]), fixed(stroke.points[point]), 255, thickness,
             cv::LINE_8, kShift);
  return paint;
}

/// What the stroke takes with it by colour, out of `open`.
Mask spread_by_colour(const Scene& scene, const Mask& paint, const Mask& open, const Mask& other_side, int reach) {
  Mask spread = Mask::zeros(paint.size());
  const cv::Rect window = widened(cv::boundingRect(paint), reach) & whole(paint);
  const cv::Size size = coarse_size(window.size(), kCoarseArea);
  const auto coarse = [&](const Mask& mask, int above) { return Mask(resized(mask(window), size) > above); };
  const Mask seeds = coarse(paint, 0), undecided = coarse(open, 64) & ~seeds, taken = coarse(paint & open, 64);
  if (cv::countNonZero(undecided) == 0 || cv::countNonZero(taken) == 0) return spread;
  // The stroke's side is the "figure" here, whichever it is. The other is sampled off the stroke's own patch of colour.
  const cv::Mat3b image = resized(scene.image(window), size);
  const cv::Scalar colour = cv::mean(image, taken), tolerance = cv::Scalar::all(30);
  Mask alike;
  cv::inRange(image, colour - tolerance, colour + tolerance, alike);
  Mask samples = coarse(other_side, 127) & ~grown(seeds | pieces_touching(alike & (undecided | seeds), seeds), 2);
  if (cv::countNonZero(samples) == 0) samples = coarse(other_side, 127) & ~seeds;
  const Mask mine = seeds | (coarse(~other_side, 127) & ~undecided);
  const Mask won = grab(image, mine, undecided, taken, samples);
  const Mask joined = pieces_touching(won & (undecided | seeds), seeds);
  Mask(grown(resized(joined, window.size()) > 127, 1) & open(window)).copyTo(spread(window));
  return spread;
}

/// The stretch of bare paper on which most of the stroke lies: the gap under an arm, say.
Mask gap_under(const Mask& paint, const Mask& bare) {
  cv::Mat1i labels;
  std::vector<int> counts(cv::connectedComponents(bare, labels, 4));
  for (int pixel = 0; pixel < paint.size().area(); ++pixel) counts[labels(pixel)] += paint(pixel) != 0 ? 1 : 0;
  counts[0] = 0;
  const auto most = std::ranges::max_element(counts);
  if (2 * *most < cv::countNonZero(paint)) return Mask::zeros(paint.size());
  return labels == static_cast<int>(most - counts.begin());
}

int edges_reached(const Mask& part, const Mask& allowed) {
  const cv::Rect box = cv::boundingRect(part), limit = cv::boundingRect(allowed);
  const std::array reached = {box.x == limit.x, box.y == limit.y, box.br().x == limit.br().x,
                              box.br().y == limit.br().y};
  return box.empty() ? 0 : static_cast<int>(std::ranges::count(reached, true));
}

}  // namespace

Mask grab_box(const cv::Mat3b& image, const Mask& allowed) {
  const cv::Size size = coarse_size(image.size(), 2 * kCoarseArea);
  Mask inner = Mask::zeros(size);
  if (std::min(size.width, size.height) < 16) return Mask::zeros(image.size());
  inner(widened(whole(inner), -3)) = 255;
  inner &= resized(allowed, size) > 127;
  const cv::Mat3b small = resized(image, size);
  Mask figure = inner.clone();
  for (int round = 0; round < 4; ++round) figure = grab(small, figure, inner, figure, ~figure);
  const std::vector<Outline> outlines = outlines_of(resized(figure, image.size()) > 127);
  const auto largest =
      std::ranges::max_element(outlines, {}, [](const Outline& edge) { return cv::contourArea(edge); });
  if (largest == outlines.end()) return Mask::zeros(image.size());
  return filled({*largest}, image.size()) & allowed;
}

Selection after_stroke(const Scene& scene, const Selection& before, const CutStroke& stroke) {
  const Mask paint = painted(stroke, scene.image.size()) & scene.allowed;
  if (cv::countNonZero(paint) == 0) return before;
  const int side = longer_side(scene.image.size());
  const Mask& blank = scene.ink.blank;
  Selection after;
  if (stroke.inside) {
    after.kept = before.kept | paint;
    after.dropped = before.dropped & ~paint;
    const Mask free = ~before.figure & ~after.dropped & scene.allowed;
    Mask added = paint | spread_by_colour(scene, paint, free & ~blank, ~before.figure, side / 4);
    if (scene.on_paper) {
      const Mask solid = enclosed_by(((scene.ink.marks & free) | before.figure), paint) & free;
      added |= pieces_touching(solid, paint, 4);
      // A body that the picture's edge cuts off is open there.
      if (const Mask gap = gap_under(paint, free & blank); edges_reached(gap, scene.allowed) == 1) added |= gap;
    }
    after.figure = before.figure | added;
    return after;
  }
  after.kept = before.kept & ~paint;
  after.dropped = before.dropped | paint;
  const Mask free = before.figure & ~after.kept;
  // One pen draws both the figure and the stray marks, so on paper colour is trusted only near the stroke.
  const float near = std::min(3 * stroke.radius + 4, static_cast<float>(side));
  const Mask gap = gap_under(paint, free & blank);
  Mask removed = paint | gap;
  if (cv::countNonZero(gap) == 0) {
    const Mask open = scene.on_paper ? Mask(free & ~blank & grown(paint, near)) : free;
    removed |= spread_by_colour(scene, paint, open, before.figure, side / 4);
  }
  // What the stroke has cut off goes too, unless an inside stroke holds it.
  const Mask left = before.figure & ~removed;
  cv::Mat1i labels, statistics;
  cv::Mat centres;
  cv::Point largest;
  if (cv::connectedComponentsWithStats(left, labels, statistics, centres) > 1)
    cv::minMaxLoc(statistics.col(cv::CC_STAT_AREA).rowRange(1, statistics.rows), nullptr, nullptr, nullptr, &largest);
  const Mask cut_off = pieces_touching(left, grown(removed, 1.5f)) & (labels != largest.y + 1);
  after.figure = (left & ~cut_off) | pieces_touching(left, after.kept);
  return after;
}

void grab_band(const cv::Mat3b& image, const Mask& band, Mask& figure, const Monitor& monitor) {
  constexpr int kTile = 64, kMargin = 10;
  std::vector<cv::Rect> tiles;
  for (int y = 0; y < image.rows; y += kTile)
    for (int x = 0; x < image.cols; x += kTile) {
      const cv::Rect tile = cv::Rect(x, y, kTile, kTile) & whole(image);
      if (const cv::Rect used = cv::boundingRect(band(tile)); !used.empty()) tiles.push_back(used + tile.tl());
    }
  const Mask before = figure.clone();
  gambol::detail::for_each_in_parallel(tiles.size(), monitor, "Cutting", [&](std::size_t index) {
    const cv::Rect tile = tiles[index], window = widened(tile, kMargin) & whole(image);
    const Mask open = band(window), inside = before(window);
    const Mask decided = grab(image(window).clone(), inside, open, inside & ~open, ~inside & ~open);
    decided(tile - window.tl()).copyTo(figure(tile));
  });
}

}  // namespace gambol::puppet::cut
