#include "gambol/draw/detail/layouts.h"

#include <fmt/core.h>

namespace gambol::detail {
namespace {

constexpr Colour kInk{40, 44, 52};
constexpr Colour kPaper{250, 250, 252};
constexpr Colour kEarly{30, 150, 190};
constexpr Colour kLate{170, 40, 150};

float text_size(const Sitting& sitting) {
  return std::clamp(std::min(sitting.width, sitting.height) / 46.0f, 11.0f, 60.0f);
}

std::string pose_caption(const Sitting& sitting, double time) {
  if (sitting.clip == nullptr) return "rest pose";
  std::string caption = fmt::format("{:.2f} s  #{:.0f}", time, (time - sitting.clip->start()) * sitting.clip->fps);
  for (const Label& label : sitting.clip->labels)
    if (label.from <= time && time <= label.to) caption += "  " + label.name;
  return caption;
}

/// The clip, the stretch shown and the scale.
std::string title(const Sitting& sitting, const CameraOperator& cameras) {
  const Studio& studio = sitting.stage.studio();
  std::string words =
      fmt::format("{}   {:.2f} to {:.2f} s   grid {:g} m", sitting.clip != nullptr ? sitting.clip->name : "",
                  cameras.moments().front().time, cameras.moments().back().time, studio.grid);
  if (studio.floor != 0) words += fmt::format(" at y = {:.3g}", studio.floor);
  return words;
}

void draw_axes(Picture& picture, const Camera& camera, float size) {
  const Vec2 origin(3 * size, picture.height() - 3 * size);
  constexpr std::array<Colour, 3> kColours = {{{200, 50, 50}, {40, 140, 60}, {40, 90, 210}}};
  for (int axis = 0; axis < 3; ++axis) {
    const Vec2 along = camera.axes.col(axis).head<2>();
    if (along.norm() < 0.2f) continue;
    const Vec2 end = origin + 1.7f * size * along, label = end + 0.6f * size * along.normalized();
    picture.line(origin.x(), origin.y(), end.x(), end.y(), kColours[axis], size / 9);
    picture.text(label.x() - 0.25f * size, label.y() - 0.4f * size, std::string(1, "XYZ"[axis]), kColours[axis],
                 0.8f * size);
  }
}

/// Moments that are about a body's breadth apart on the ground, so that poses do not hide one another.
std::vector<std::size_t> strobe(const Sitting& sitting, const std::vector<Stage::Moment>& moments, int count) {
  const auto apart = [&](std::size_t a, std::size_t b) {
    float sum = 0;
    for (std::size_t figure = 0; figure < moments[a].anchors.size(); ++figure)
      sum += (moments[a].anchors[figure] - moments[b].anchors[figure]).norm();
    return sum / moments[a].anchors.size();
  };
  const std::size_t last = moments.size() - 1;
  const float size = sitting.stage.studio().size;
  // The top of a jump, which should not fall between two poses.
  const auto is_peak = [&](std::size_t moment) {
    const auto height = [&](std::size_t at) { return moments[at].bounds.center().y(); };
    return moments[moment].bounds.min().y() > sitting.stage.studio().floor + 0.12f * size &&
           !sitting.stage.has_scenery() && height(moment) > height(moment - 1) && height(moment) >= height(moment + 1);
  };
  for (float spacing = (sitting.stage.figures() > 0 ? 0.48f : 0.9f) * size;; spacing *= 1.1f) {
    std::vector<std::size_t> chosen{0};
    for (std::size_t moment = 1; moment < last; ++moment) {
      const float gap = apart(moment, chosen.back()) / spacing;
      if (gap >= 1 || (gap >= 0.7f && is_peak(moment)))
        chosen.push_back(moment);
      else if (chosen.size() > 1 && is_peak(moment))
        chosen.back() = moment;
    }
    if (apart(last, chosen.back()) < 0.6f * spacing && chosen.size() > 1) chosen.pop_back();
    if (count > 1) chosen.push_back(last);
    if (std::ssize(chosen) <= count) return chosen;
  }
}

}  // namespace

Camera pose_camera(const Sitting& sitting, const CameraOperator& cameras) {
  return cameras.close_up(sitting.width, sitting.height, 0.06f * std::min(sitting.width, sitting.height));
}

Picture draw_pose(const Sitting& sitting, const CameraOperator& cameras, Camera camera, double time) {
  std::vector<Surface> surfaces;
  camera.eye += cameras.drift(time);
  sitting.stage.pose(time, Stage::Cast::Everyone, camera, surfaces);
  Picture picture = sitting.stage.shoot(surfaces, camera);
  const float size = text_size(sitting);
  if (sitting.captions) picture.text(size / 3, size / 4, pose_caption(sitting, time), kInk, size);
  return picture;
}

Picture draw_sheet(const Sitting& sitting, const CameraOperator& cameras, const std::vector<double>& times) {
  constexpr int kGutter = 2;
  const float size = text_size(sitting);
  const int count = static_cast<int>(times.size()), top = sitting.captions ? static_cast<int>(1.6f * size) : 0;
  // The grid whose cells show the subject largest.
  Camera best;
  int columns = 0;
  for (int rows = 1; rows <= count; ++rows) {
    const int across = (count + rows - 1) / rows;
    const int width = (sitting.width + kGutter) / across - kGutter,
              height = (sitting.height - top + kGutter) / rows - kGutter;
    if (std::min(width, height) < 8 || (rows - 1) * across >= count) continue;
    const Camera camera = cameras.close_up(width, height, 0.03f * std::min(width, height));
    if (columns > 0 && camera.focal / camera.distance <= best.focal / best.distance) continue;
    best = camera;
    columns = across;
  }
  if (columns == 0)
    throw Error(fmt::format("{} poses do not fit {} by {} pixels", count, sitting.width, sitting.height),
                "give a larger size or a smaller count");

  Picture sheet(sitting.width, sitting.height, kPaper);
  const Sitting cell{sitting.stage, sitting.clip, best.width, best.height, false, sitting.monitor};
  for (int index = 0; index < count; ++index) {
    sitting.monitor.progress("Drawing", static_cast<double>(index) / count);
    Picture picture = draw_pose(cell, cameras, best, times[index]);
    if (sitting.captions)
      picture.text(size / 5, size / 6, pose_caption(sitting, times[index]), kInk, std::max(11.0f, 0.75f * size));
    sheet.paste(index % columns * (best.width + kGutter), top + index / columns * (best.height + kGutter), picture);
  }
  sitting.monitor.progress("Drawing", 1);
  if (sitting.captions) sheet.text(size / 3, size / 3, title(sitting, cameras), kInk, size);
  return sheet;
}

Picture draw_overview(const Sitting& sitting, const CameraOperator& cameras, int count) {
  const Stage& stage = sitting.stage;
  const std::vector<Stage::Moment>& moments = cameras.moments();
  const std::size_t figures = moments[0].anchors.size();
  const float size = text_size(sitting);
  const Camera camera = cameras.overview(sitting.width, sitting.height, 2.5f * size);
  const auto underfoot = [&](const Stage::Moment& moment, std::size_t figure) {
    return camera.to_pixel(camera.to_own(from_ground(on_ground(moment.anchors[figure]), moment.footings[figure])));
  };
  const auto lateness = [&](std::size_t moment) { return static_cast<float>(moment) / (moments.size() - 1); };

  Picture marks(sitting.width, sitting.height, {0, 0, 0, 0});
  const float pen = size / (figures > 8 ? 12 : 6);
  for (std::size_t moment = 1; moment < moments.size(); ++moment)
    for (std::size_t figure = 0; figure < figures; ++figure) {
      const Vec2 from = underfoot(moments[moment - 1], figure), to = underfoot(moments[moment], figure);
      marks.line(from.x(), from.y(), to.x(), to.y(), mix(kEarly, kLate, lateness(moment)), pen);
    }
  const std::vector<std::size_t> chosen = strobe(sitting, moments, count);
  std::vector<Surface> surfaces;
  for (const std::size_t moment : chosen) {
    const std::size_t first = surfaces.size();
    stage.pose(moments[moment].time, Stage::Cast::Subject, camera, surfaces);
    // Among many figures, paleness tells the earlier poses of each from its neighbours.
    for (std::size_t surface = first; surface < surfaces.size() && figures > 1 && chosen.size() > 1; ++surface)
      surfaces[surface].paleness = 0.35f * (1 - lateness(moment));
    for (std::size_t figure = 0; figure < figures; ++figure) {
      const Vec2 at = underfoot(moments[moment], figure);
      marks.disc(at.x(), at.y(), 1.4f * pen, mix(kEarly, kLate, lateness(moment)));
    }
  }
  Picture picture = stage.shoot(surfaces, camera, &marks);
  if (!sitting.captions) return picture;

  std::vector<Eigen::AlignedBox2f> taken;
  for (const std::size_t moment : chosen) {
    const std::string words = fmt::format("{:.1f} s", moments[moment].time);
    const Vec2 extent(Picture::text_width(words, 0.8f * size), 0.8f * size);
    const Vec2 corner = underfoot(moments[moment], 0) + Vec2(-extent.x() / 2, 0.9f * size);
    const Eigen::AlignedBox2f box(corner - Vec2(2, 1), corner + extent + Vec2(2, 1));
    if (std::ranges::any_of(taken, [&](const auto& other) { return other.intersects(box); })) continue;
    taken.push_back(box);
    picture.rectangle(box.min().x(), box.min().y(), box.sizes().x(), box.sizes().y(), {250, 250, 252, 170});
    picture.text(corner.x(), corner.y(), words, kInk, extent.y());
  }
  picture.text(size / 2, size / 2, title(sitting, cameras), kInk, size);
  draw_axes(picture, camera, size);
  return picture;
}

}  // namespace gambol::detail
