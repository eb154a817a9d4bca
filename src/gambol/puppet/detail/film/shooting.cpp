#include "gambol/puppet/detail/film/shooting.h"

#include <fmt/format.h>

namespace gambol::puppet::film {
namespace {

using Box = Eigen::AlignedBox2f;

constexpr int kSmallestSide = 16;
constexpr int kLargestSide = 8192;
constexpr double kMostFrames = 200000;
constexpr double kSlack = 1e-4;  // Seconds, for times that files round.

Take chosen_take(const Puppet& puppet, const ExportOptions& options) {
  validate(puppet);
  return puppet.takes.empty() && options.take.empty() ? Take() : puppet.take(options.take);
}

void check_time(double time, const char* what, const Take& take) {
  if (!(time >= 0 && time <= take.duration() + kSlack))
    throw Error(fmt::format("{} {:g} s is outside the take", what, time),
                fmt::format("give 0 to {:.4g} s", take.duration()));
}

Box padded(const Box& box, float margin) {
  return {box.min() - Vec2::Constant(margin), box.max() + Vec2::Constant(margin)};
}

/// The centres of `boxes`, averaged over `reach` to each side. A steady pace is kept to the very ends.
std::vector<Vec2> steadied(const std::vector<Box>& boxes, int reach) {
  const int last = static_cast<int>(boxes.size()) - 1;
  reach = std::min(reach, last);
  const auto centre = [&](int at) {
    const int end = std::clamp(at, 0, last);
    return Vec2(at == end ? boxes[at].center() : Vec2(2 * boxes[end].center() - boxes[2 * end - at].center()));
  };
  std::vector<Vec2> centres(boxes.size(), Vec2::Zero());
  for (int at = 0; at <= last; ++at)
    for (int step = -reach; step <= reach; ++step)
      centres[at] += centre(at + step) * (static_cast<float>(reach + 1 - std::abs(step)) / square(reach + 1.0f));
  return centres;
}

cv::Size frame_size(const Vec2& shown, const ExportOptions& options, const Shooting::Format& format) {
  for (const int side : {options.width, options.height})
    if (side != 0 && (side < kSmallestSide || side > kLargestSide))
      throw Error(fmt::format("a side cannot be {} pixels", side),
                  fmt::format("give {} to {}", kSmallestSide, kLargestSide));
  const float scale = options.width != 0    ? options.width / shown.x()
                      : options.height != 0 ? options.height / shown.y()
                                            : format.usual_side / shown.maxCoeff();
  const auto side = [&](int given, float length) {
    const int pixels = given != 0 ? given : cvRound(std::clamp<float>(length * scale, kSmallestSide, kLargestSide));
    return pixels + (format.even_sides ? pixels % 2 : 0);
  };
  return {side(options.width, shown.x()), side(options.height, shown.y())};
}

}  // namespace

Timing::Timing(const Take& take, const ExportOptions& options, double usual_fps)
    : from(options.from.value_or(0)), fps(options.fps.value_or(usual_fps)) {
  const double to = options.to.value_or(take.duration());
  check_time(from, "the start at", take);
  check_time(to, "the end at", take);
  if (options.time) check_time(*options.time, "the time", take);
  if (to < from) throw Error("the end is before the start", "swap them");
  if (!(fps >= 0.1 && fps <= 1000))
    throw Error(fmt::format("{:g} is not a frame rate", fps), "give 0.1 to 1000 frames a second");
  if ((to - from) * fps > kMostFrames)
    throw Error(fmt::format("there would be {:g} frames", (to - from) * fps), "give a shorter stretch or a lower rate");
  frames = std::max(1, cvRound((to - from) * fps));
}

Shooting::Shooting(const Puppet& puppet, const ExportOptions& options, const Format& format, const Monitor& monitor)
    : puppet_(puppet),
      take_(chosen_take(puppet, options)),
      timing_(take_, options, format.usual_fps),
      on_white_(format.on_white) {
  if (puppet.rig && !take_.layers.empty()) performer_.emplace(*puppet.rig, take_);
  frame(options, format, monitor);
  painter_.emplace(puppet, Artwork(puppet, options.whiten), options.backdrop.value_or(puppet.backdrop), size_, scale_,
                   corner_.at(timing_.from));
}

std::vector<Vec2> Shooting::vertices_at(double time) {
  if (performer_) return skin(*puppet_.rig, performer_->at(time).transforms);
  std::vector<Vec2> vertices = mesh_of(puppet_).vertices;
  for (Vec2& vertex : vertices) vertex += take_.at(kPlace, time).value_or(Vec2::Zero());
  return vertices;
}

void Shooting::frame(const ExportOptions& options, const Format& format, const Monitor& monitor) {
  const auto bounds_at = [&](double time) {
    Box box;
    for (const Vec2& vertex : vertices_at(time)) box.extend(vertex);
    return box;
  };
  std::vector<Box> boxes(timing_.frames);
  Box motion = options.time ? bounds_at(*options.time) : Box();
  for (int frame = 0; frame < timing_.frames; ++frame) {
    monitor.progress("Framing", static_cast<double>(frame) / timing_.frames);
    motion.extend(boxes[frame] = bounds_at(timing_.time(frame)));
  }
  const float figure = static_cast<float>(std::max({puppet_.cutout.figure.width(), puppet_.cutout.figure.height(), 8}));
  const Box page(Vec2::Zero(), Vec2(puppet_.width, puppet_.height));
  Framing framing = options.framing;
  if (framing == Framing::Auto) {
    const float reach = motion.sizes().maxCoeff();
    framing = reach > 3.5f * figure && !padded(page, figure / 2).contains(motion) ? Framing::Follow
              : reach < 0.45f * page.sizes().minCoeff()                           ? Framing::Figure
                                                                                  : Framing::Page;
  }

  // What is shown, about a centre that moves only when following.
  std::vector<Vec2> centres = {Vec2::Zero()};
  Box shown = padded(motion, 0.08f * figure);
  if (framing == Framing::Page) shown = page.contains(motion) ? page : page.merged(padded(motion, 0.04f * figure));
  if (framing == Framing::Follow) {
    centres = steadied(boxes, cvCeil(timing_.fps));
    // The camera keeps its height unless the figure climbs, so that a step or a jump shows.
    if (motion.sizes().y() < 2 * figure)
      for (Vec2& centre : centres) centre.y() = 0;
    shown.setEmpty();
    for (std::size_t frame = 0; frame < boxes.size(); ++frame)
      shown.extend(boxes[frame].translated(Vec2(-centres[frame])));
    shown = padded(shown, 0.1f * figure);
    const Vec2 wider(std::max(0.0f, shown.sizes().y() * 16 / 9 - shown.sizes().x()) / 2, 0);
    shown = {shown.min() - wider, shown.max() + wider};
  }
  size_ = frame_size(shown.sizes(), options, format);
  const Vec2 pixels(size_.width, size_.height);
  scale_ = pixels.cwiseQuotient(shown.sizes()).minCoeff();
  for (Vec2& centre : centres) centre += shown.center() - pixels / (2 * scale_);
  corner_ = Curve<Vec2>::sampled(timing_.from, timing_.fps, std::move(centres));
}

Picture Shooting::draw(double time) { return painter_->draw(vertices_at(time), corner_.at(time), on_white_); }

}  // namespace gambol::puppet::film
