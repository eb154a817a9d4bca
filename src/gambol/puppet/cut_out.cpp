#include "gambol/puppet/cut_out.h"

#include <fmt/format.h>

#include "gambol/puppet/detail/cut/cutting.h"

namespace gambol::puppet {

using namespace cut;

namespace {

/// Whether alpha draws a figure. That of a screenshot with round corners, or of a scan with a clear margin, doesn't.
bool alpha_is_figure(const Mask& alpha) {
  const Mask opaque = alpha > 127;
  const int count = cv::countNonZero(opaque);
  return count == 0 || count < 0.95 * cv::boundingRect(opaque).area();
}

cv::Mat4b on_white(const cv::Mat4b& image) {
  cv::Mat4b flat = image.clone();
  for (cv::Vec4b& pixel : flat)
    for (int channel = 0; channel < 3; ++channel) pixel[channel] = 255 - (255 - pixel[channel]) * pixel[3] / 255;
  return flat;
}

void check(const CutHints& hints, const Picture& photo) {
  if (const auto& box = hints.box) {
    const bool overlaps = box->x < photo.width() && box->y < photo.height() && std::int64_t{box->x} + box->width > 0 &&
                          std::int64_t{box->y} + box->height > 0;
    if (box->width < 1 || box->height < 1 || !overlaps)
      throw Error(fmt::format("the box {},{},{},{} holds nothing of the picture, which is {} by {} pixels when upright",
                              box->x, box->y, box->width, box->height, photo.width(), photo.height()),
                  "give its left, top, width and height in those pixels");
  }
  for (const CutStroke& stroke : hints.strokes)
    if (!(stroke.radius > 0) || !std::ranges::all_of(stroke.points, [](const Vec2& at) { return at.allFinite(); }))
      throw Error("a stroke has no width, or a point that is not a number", "give a radius and points in pixels");
}

cv::Rect clipped(const PixelBox& box, cv::Size size) {
  const auto within = [](std::int64_t at, int most) { return static_cast<int>(std::clamp<std::int64_t>(at, 0, most)); };
  return {cv::Point(within(box.x, size.width), within(box.y, size.height)),
          cv::Point(within(std::int64_t{box.x} + box.width, size.width),
                    within(std::int64_t{box.y} + box.height, size.height))};
}

}  // namespace

struct Cutter::State {
  Picture photo;
  cv::Mat4b flat;  ///< The photo, on white where it has alpha.
  bool by_alpha = false;

  CutHints hints;
  cv::Rect box, area;  ///< The box, and the box with enough round it to show what the ground is.
  Scene scene;
  std::vector<Selection> steps;  ///< Before the first stroke, and after each. Empty until the scene is studied.

  void study_scene() {
    box = hints.box ? clipped(*hints.box, flat.size()) : whole(flat);
    area = widened(box, longer_side(box.size()) / 8) & whole(flat);
    const cv::Size size = fitted(area.size(), kWorkingSide);
    const cv::Mat4b small = resized(flat(area), size);
    const double across = static_cast<double>(size.width) / area.width,
                 down = static_cast<double>(size.height) / area.height;
    const cv::Rect inner = box - area.tl();
    Mask allowed = Mask::zeros(size);
    allowed(whole(allowed) & cv::Rect(cv::Point(cvFloor(inner.x * across), cvFloor(inner.y * down)),
                                      cv::Point(cvCeil(inner.br().x * across), cvCeil(inner.br().y * down)))) = 255;
    const Mask none = Mask::zeros(size), opaque = (alpha_of(small) > 0) & allowed;
    if (!by_alpha) scene = study(colours_of(small), allowed);
    // A plain block on a clear ground has nothing drawn on it, and is itself the figure.
    if (!by_alpha && cv::countNonZero(scene.figure) == 0 && cv::countNonZero(alpha_of(small) == 0) > size.area() / 10)
      by_alpha = true;
    if (by_alpha) scene = {colours_of(small), opaque, {opaque, none}, true, opaque, none};
    steps = {{scene.figure, none, none}};
  }

  const Selection& select(const CutHints& wanted) {
    check(wanted, photo);
    if (steps.empty() || wanted.box != hints.box) {
      steps.clear();
      hints = {wanted.box};
      study_scene();
    }
    const auto same = std::ranges::mismatch(hints.strokes, wanted.strokes).in1 - hints.strokes.begin();
    hints.strokes.resize(same);
    steps.resize(same + 1);
    const Vec2 scale(static_cast<float>(scene.image.cols) / area.width,
                     static_cast<float>(scene.image.rows) / area.height);
    for (const CutStroke& stroke : std::span(wanted.strokes).subspan(same)) {
      CutStroke small = stroke;
      small.radius *= scale.x();
      for (Vec2& point : small.points) point = (point - Vec2(area.x, area.y)).cwiseProduct(scale);
      steps.push_back(after_stroke(scene, steps.back(), small));
      hints.strokes.push_back(stroke);
    }
    return steps.back();
  }

  [[nodiscard]] Cutout from_alpha(const Selection& selection) const {
    const cv::Mat4b pixels = view(photo)(area);
    const Mask alpha = alpha_of(pixels) & (resized(~(scene.allowed & ~selection.figure), area.size()) > 127);
    const cv::Rect used = widened(cv::boundingRect(alpha), 4) & whole(alpha);
    Cutout cutout{Picture(used.width, used.height), used.x, used.y};
    pixels(used).copyTo(view(cutout.figure));
    cv::insertChannel(alpha(used), view(cutout.figure), 3);
    return cutout;
  }
};

Cutter::Cutter(Picture photo) : state_(std::make_unique<State>(State{std::move(photo)})) {
  state_->flat = view(state_->photo);
  if (std::ranges::all_of(state_->photo.pixels(), [](Colour pixel) { return pixel.a == 255; })) return;
  state_->by_alpha = alpha_is_figure(alpha_of(state_->flat));
  state_->flat = on_white(state_->flat);
}

Cutter::Cutter(Cutter&&) noexcept = default;
Cutter& Cutter::operator=(Cutter&&) noexcept = default;
Cutter::~Cutter() = default;

const Picture& Cutter::photo() const { return state_->photo; }

CutPreview Cutter::preview(const CutHints& hints) {
  const Mask& figure = state_->select(hints).figure;
  const cv::Rect area = state_->area;
  CutPreview preview{Picture(figure.cols, figure.rows), {area.x, area.y, area.width, area.height}};
  cv::merge(std::vector<cv::Mat>{state_->scene.image, figure}, view(preview.picture));
  return preview;
}

Cutout Cutter::finish(const CutHints& hints, const Monitor& monitor) {
  monitor.progress("Cutting", 0);
  const Selection& selection = state_->select(hints);
  Cutout cutout;
  if (cv::countNonZero(selection.figure) > 0)
    cutout = state_->by_alpha ? state_->from_alpha(selection)
                              : matte(state_->flat(state_->area), state_->scene, selection, monitor);
  cutout.left += state_->area.x;
  cutout.top += state_->area.y;

  cv::Mat4b pixels = view(cutout.figure);
  Mask alpha = Mask::zeros(pixels.size());
  const cv::Rect boxed = (state_->box - cv::Point(cutout.left, cutout.top)) & whole(pixels);
  if (!boxed.empty()) alpha_of(pixels(boxed)).copyTo(alpha(boxed));
  cv::insertChannel(alpha, pixels, 3);
  if (cv::countNonZero(alpha > 127) == 0)
    throw Error(
        hints.box ? "the box is blank: no drawing was found in it" : "the page is blank: no drawing was found on it",
        "use a photo in which the lines stand out from the paper, or draw a stroke inside the figure");
  return cutout;
}

Picture with_figure_in_alpha(Picture photo, const Cutout& cutout) {
  for (Colour& pixel : photo.pixels()) pixel.a = 0;
  for (int y = 0; y < cutout.figure.height(); ++y)
    for (int x = 0; x < cutout.figure.width(); ++x)
      if (const Colour pixel = cutout.figure.get(x, y); pixel.a > 0) photo.set(cutout.left + x, cutout.top + y, pixel);
  return photo;
}

}  // namespace gambol::puppet
