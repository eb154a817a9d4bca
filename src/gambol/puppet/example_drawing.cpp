#include "gambol/puppet/example_drawing.h"

#include "gambol/core/math.h"
#include "gambol/puppet/detail/cut/pixels.h"

namespace gambol::puppet {
namespace {

using Path = std::vector<Vec2>;

constexpr float kHeight = 800;  // Of the page on which the shapes below are laid out.
constexpr Colour kPen = {38, 34, 52}, kFur = {247, 160, 52}, kJumper = {62, 160, 214}, kStripe = {250, 222, 70};
constexpr Colour kTrousers = {92, 176, 92}, kBoots = {206, 58, 62}, kBare = {255, 255, 255};

/// Smooth, between -1 and 1 or so, in blobs of this size on the page.
cv::Mat1f mottle(cv::Size size, float across, float down, int seed) {
  cv::Mat1f coarse(cvCeil(kHeight / down), cvCeil(kHeight * 0.75f / across)), fine;
  cv::RNG(seed).fill(coarse, cv::RNG::UNIFORM, -1, 1);
  cv::resize(coarse, fine, size, 0, 0, cv::INTER_CUBIC);
  return fine;
}

Path oval(float x, float y, float across, float down) {
  Path path(12);
  for (int step = 0; step < 12; ++step)
    path[step] = {x + across * std::cos(step * kPi / 6), y + down * std::sin(step * kPi / 6)};
  return path;
}

Path mirrored(Path path) {
  for (Vec2& point : path) point.x() = 600 - point.x();
  return path;
}

class Hand {
 public:
  explicit Hand(int height) : picture_(height * 3 / 4, height, {255, 255, 255, 0}), scale_(height / kHeight) {
    const cv::Size size = cut::view(picture_).size();
    wax_ = 0.8f + 0.13f * mottle(size, 2.5f, 18, 1) + 0.1f * mottle(size, 1.5f, 1.5f, 2);
  }

  void line(const Path& path, bool closed = false) {
    const Path points = drawn(path, closed);
    for (std::size_t at = 1; at < points.size() + (closed ? 1 : 0); ++at) {
      const Vec2 &from = points[at - 1], &to = points[at % points.size()];
      picture_.line(from.x(), from.y(), to.x(), to.y(), kPen,
                    (3.6f + 0.5f * std::sin(from.sum() / scale_ / 17)) * scale_);
    }
  }

  void shape(const Path& path, Colour crayon) {
    cut::Outline outline;
    for (const Vec2& point : drawn(path, true)) outline.emplace_back(cvFloor(point.x()), cvFloor(point.y()));
    const cut::Mask inside = cut::filled({outline}, wax_.size());
    const cv::Rect box = cv::boundingRect(outline) & cut::whole(inside);
    for (int y = box.y; y < box.br().y; ++y)
      for (int x = box.x; x < box.br().x; ++x)
        if (inside(y, x) != 0) picture_.set(x, y, mix(kBare, crayon, wax_(y, x)));
    line(path, true);
  }

  void pair(const Path& path, Colour crayon) {
    shape(path, crayon);
    shape(mirrored(path), crayon);
  }

  Picture finish() { return std::move(picture_); }

 private:
  /// With its corners rounded off, a little unsteady, and in the picture's pixels.
  [[nodiscard]] Path drawn(Path path, bool closed) const {
    for (int round = 0; round < 3; ++round) {
      Path finer;
      const float cut = round == 0 ? 0.14f : 0.25f;
      for (std::size_t at = 0; at + (closed ? 0 : 1) < path.size(); ++at)
        for (const float share : {cut, 1 - cut})
          finer.emplace_back(path[at] + share * (path[(at + 1) % path.size()] - path[at]));
      if (!closed) finer.insert(finer.begin(), path.front());
      if (!closed) finer.push_back(path.back());
      path = std::move(finer);
    }
    for (Vec2& point : path)
      point = scale_ * (point + 2.2f * Vec2(std::sin(point.y() / 23 + point.x() / 61),
                                            std::sin(point.x() / 29 - point.y() / 47)));
    return path;
  }

  Picture picture_;
  float scale_;
  cv::Mat1f wax_;
};

}  // namespace

Picture example_figure(int height) {
  Hand hand(height);
  hand.pair({{246, 470}, {292, 490}, {284, 570}, {272, 650}, {236, 650}, {238, 565}}, kTrousers);
  hand.shape({{246, 440}, {354, 440}, {358, 500}, {300, 512}, {242, 500}}, kTrousers);
  hand.pair({{234, 636}, {276, 636}, {278, 684}, {196, 686}, {196, 660}, {230, 654}}, kBoots);
  hand.pair(oval(138, 432, 21, 21), kFur);
  hand.pair({{268, 296}, {262, 344}, {210, 384}, {164, 428}, {138, 402}, {190, 352}}, kJumper);
  hand.shape({{256, 290}, {344, 290}, {354, 370}, {362, 458}, {238, 458}, {246, 370}}, kJumper);
  for (const float top : {342.0f, 402.0f}) {
    const float half = 52 + (top - 342) / 11;
    hand.shape({{300 - half, top}, {300 + half, top}, {302 + half, top + 22}, {298 - half, top + 22}}, kStripe);
  }
  hand.pair({{228, 200}, {224, 106}, {290, 160}}, kFur);
  hand.shape(oval(300, 224, 84, 74), kFur);
  hand.pair(oval(268, 208, 16, 18), kBare);
  for (const float x : {273.0f, 337.0f}) hand.shape(oval(x, 211, 4, 6), kPen);
  hand.shape({{288, 234}, {312, 234}, {300, 250}}, kBoots);
  for (const Path& path : {Path{{300, 248}, {296, 268}, {278, 270}, {268, 256}}, Path{{256, 238}, {228, 232}},
                           Path{{256, 248}, {232, 254}}}) {
    hand.line(path);
    hand.line(mirrored(path));
  }
  return hand.finish();
}

Picture example_photo(int height) {
  Picture photo = example_figure(height);
  const cv::Size size = cut::view(photo).size();
  const cv::Mat1f grain = mottle(size, 1.2f, 1.2f, 3), wood = mottle(size, 4, 160, 4) + mottle(size, 30, 300, 5);
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x) {
      const Vec2 at = Vec2(x, y) * (kHeight / height) - Vec2(300, 400);
      const float off_sheet =
          std::max(std::abs(at.x() + 0.03f * at.y()) - 262, std::abs(at.y() - 0.03f * at.x()) - 362);
      const float shadow = smoothstep(0.5f + (300 - (at - Vec2(230, 330)).norm()) / 70);
      const float light = (0.95f - 0.0001f * at.y() + 0.012f * grain(y, x)) * (1 - 0.27f * shadow);
      const Colour drawn = photo.get(x, y), table = mix({120, 78, 46}, {176, 124, 78}, 0.5f + 0.3f * wood(y, x));
      const Colour seen = mix(mix(kBare, drawn, drawn.a / 255.0f), table, 0.5f + off_sheet);
      const auto lit = [&](int channel, float tint) { return cv::saturate_cast<uchar>(channel * light * tint); };
      photo.set(x, y, {lit(seen.r, 1), lit(seen.g, 0.98f), lit(seen.b, 0.94f)});
    }
  return photo;
}

}  // namespace gambol::puppet
