#include "gambol/puppet/puppet_edits.h"

#include <set>

#include "gambol/draw/picture_file.h"
#include "gambol/puppet/photo.h"
#include "gambol/rig/detail/mapped_curve.h"

namespace gambol::puppet {
namespace {

constexpr float kHandOverReach = 0.08f;  // Of the figure's size.

Picture quarter_turned(const Picture& picture) {
  Picture turned(picture.height(), picture.width());
  for (int y = 0; y < picture.height(); ++y)
    for (int x = 0; x < picture.width(); ++x) turned.set(picture.height() - 1 - y, x, picture.get(x, y));
  return turned;
}

std::string quarter_turned(const std::string& bytes) {
  if (bytes.empty()) return {};
  const Picture turned = quarter_turned(decode_photo(bytes));
  return bytes.starts_with("\x89PNG") ? encode_png(turned) : encode_jpeg(turned, 95);
}

/// `height` is the photo's for a position, and 0 for a direction.
Vec2 quarter_turned(const Vec2& point, float height) { return {height - point.y(), point.x()}; }

std::vector<Vec2> quarter_turned(std::span<const Vec2> points, float height) {
  std::vector<Vec2> turned(points.size());
  std::ranges::transform(points, turned.begin(), [height](const Vec2& at) { return quarter_turned(at, height); });
  return turned;
}

Curve<Vec2> quarter_turned(const Curve<Vec2>& path, float height) {
  return gambol::detail::mapped_curve(
      path, [height](const Vec2& at) { return quarter_turned(at, height); },
      [](const Vec2& slope) { return quarter_turned(slope, 0); });
}

std::set<int> recorded_handles(const Puppet& puppet) {
  std::set<int> recorded;
  for (const Take& take : puppet.takes)
    for (const Layer& layer : take.layers)
      for (const Gesture& gesture : layer.gestures) recorded.insert(gesture.handle);
  recorded.erase(kPlace);
  return recorded;
}

}  // namespace

bool has_figure(const Puppet& puppet) {
  return std::ranges::any_of(puppet.cutout.figure.pixels(), [](Colour pixel) { return pixel.a > 0; });
}

void turn_clockwise(Puppet& puppet) {
  validate(puppet);
  std::string photo = quarter_turned(puppet.photo);
  puppet.page = quarter_turned(puppet.page);
  puppet.photo = std::move(photo);

  const auto height = static_cast<float>(puppet.height);
  const Cutout& cutout = puppet.cutout;
  puppet.cutout = {quarter_turned(cutout.figure), puppet.height - cutout.top - cutout.figure.height(), cutout.left};
  if (auto& box = puppet.hints.box)
    box = PixelBox{puppet.height - box->y - box->height, box->x, box->height, box->width};
  for (CutStroke& stroke : puppet.hints.strokes) stroke.points = quarter_turned(stroke.points, height);
  if (auto& rig = puppet.rig) {
    for (Handle& handle : rig->handles.points) handle.at = quarter_turned(handle.at, height);
    rig->mesh.vertices = quarter_turned(rig->mesh.vertices, height);
    rig->pivots = quarter_turned(rig->pivots, height);
  }
  for (Take& take : puppet.takes)
    for (Layer& layer : take.layers)
      for (Gesture& gesture : layer.gestures)
        gesture.path = quarter_turned(gesture.path, gesture.handle == kPlace ? 0 : height);
  std::swap(puppet.width, puppet.height);
}

void remove_rig(Puppet& puppet, const Monitor& monitor) {
  if (!recorded_handles(puppet).empty()) monitor.warn({}, "with no handles left, their recorded motion is dropped");
  for (Take& take : puppet.takes)
    for (Layer& layer : take.layers)
      std::erase_if(layer.gestures, [](const Gesture& gesture) { return gesture.handle != kPlace; });
  puppet.rig.reset();
}

Handles with_recorded_handles(const Puppet& puppet, Handles handles) {
  validate(puppet);
  if (!puppet.rig) return handles;
  const Handles& before = puppet.rig->handles;
  const Picture& figure = puppet.cutout.figure;
  std::vector<int> free;  // Those that take over no handle by name.
  for (int index = 0; index < std::ssize(handles.points); ++index)
    if (before.find(handles.points[index].name) < 0) free.push_back(index);

  for (const int recorded : recorded_handles(puppet)) {
    const Handle& old = before.points[recorded];
    if (handles.find(old.name) >= 0) continue;
    const auto distance = [&](int index) { return (handles.points[index].at - old.at).norm(); };
    const auto nearest = std::ranges::min_element(free, {}, distance);
    if (nearest != free.end() &&
        distance(*nearest) < kHandOverReach * static_cast<float>(std::max(figure.width(), figure.height()))) {
      handles.points[*nearest].at = old.at;
      free.erase(nearest);
    } else if (std::ssize(handles.points) < Handles::kMostPoints) {
      handles.points.push_back(old);
    }
  }
  return handles;
}

}  // namespace gambol::puppet
