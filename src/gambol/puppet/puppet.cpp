#include "gambol/puppet/puppet.h"

#include <fmt/format.h>

#include "gambol/core/text.h"
#include "gambol/draw/picture_file.h"
#include "gambol/puppet/detail/cut/pixels.h"
#include "gambol/puppet/detail/handle_label.h"
#include "gambol/puppet/detail/stored_limits.h"
#include "gambol/puppet/photo.h"
#include "gambol/rig/detail/mapped_curve.h"

namespace gambol::puppet {
namespace {

constexpr int kPageSide = 2048;

Vec2 corner_of(const Cutout& cutout) { return {static_cast<float>(cutout.left), static_cast<float>(cutout.top)}; }

Handles shifted(Handles handles, const Vec2& by) {
  for (Handle& handle : handles.points) handle.at += by;
  return handles;
}

Rig rig_on(const Cutout& cutout, const Handles& handles, const Monitor& monitor) {
  const Vec2 corner = corner_of(cutout);
  Rig rig = build_rig(cutout.figure, shifted(handles, -corner), {}, monitor);
  rig.handles = shifted(rig.handles, corner);
  for (Vec2& vertex : rig.mesh.vertices) vertex += corner;
  for (Vec2& pivot : rig.pivots) pivot += corner;
  return rig;
}

/// For each of `before`, its index in `after`, or -1. Names decide first, then places, then indices.
std::vector<int> match_handles(const Handles& before, const Handles& after) {
  std::vector<int> matches(before.points.size(), -1);
  const auto pair_up = [&](const auto& same) {
    for (int old = 0; old < std::ssize(matches); ++old)
      for (int now = 0; now < std::ssize(after.points) && matches[old] < 0; ++now)
        if (std::ranges::count(matches, now) == 0 && same(old, now)) matches[old] = now;
  };
  pair_up([&](int old, int now) {
    return !before.points[old].name.empty() && before.points[old].name == after.points[now].name;
  });
  pair_up([&](int old, int now) { return (before.points[old].at - after.points[now].at).norm() < 1; });
  pair_up([&](int old, int now) {
    return old == now && before.points.size() == after.points.size() && after.points[now].name.empty();
  });
  return matches;
}

Curve<Vec2> shifted(const Curve<Vec2>& path, const Vec2& by) {
  return gambol::detail::mapped_curve(path, [by](const Vec2& at) -> Vec2 { return at + by; }, std::identity());
}

/// The puppet's takes for the rig that was built from `wanted`.
std::vector<Take> takes_for(const Puppet& puppet, const Handles& wanted, const Rig& rig, const Monitor& monitor) {
  std::vector<Take> takes = puppet.takes;
  if (!puppet.rig) return takes;
  const Handles& before = puppet.rig->handles;
  const std::vector<int> matches = match_handles(before, wanted);
  for (Take& take : takes) {
    std::vector<std::string> lost;
    for (Layer& layer : take.layers) {
      std::erase_if(layer.gestures, [&](const Gesture& gesture) {
        if (gesture.handle == kPlace || matches[gesture.handle] >= 0) return false;
        if (const std::string label = handle_label(before, gesture.handle); std::ranges::count(lost, label) == 0)
          lost.push_back(label);
        return true;
      });
      for (Gesture& gesture : layer.gestures) {
        if (gesture.handle == kPlace) continue;
        const int now = matches[gesture.handle];
        gesture = {now, shifted(gesture.path, rig.handles.points[now].at - before.points[gesture.handle].at)};
      }
    }
    if (!lost.empty()) monitor.warn({}, fmt::format("the take \"{}\" loses the motion of {}", take.name, listed(lost)));
  }
  return takes;
}

/// The handles that lie on or near the figure, and the bones between them.
Handles handles_on(const Cutout& cutout, const Handles& handles, const Monitor& monitor) {
  const cut::Mask figure = cut::alpha_of(cut::view(cutout.figure)) > 127;
  const int reach = cut::longer_side(figure.size()) / 50 + 1;
  Handles kept;
  std::vector<int> places(handles.points.size(), -1);
  for (int handle = 0; handle < std::ssize(places); ++handle) {
    const Vec2 at = handles.points[handle].at - corner_of(cutout);
    const cv::Rect near = cut::widened({cvFloor(at.x()), cvFloor(at.y()), 1, 1}, reach) & cut::whole(figure);
    if (near.empty() || cv::countNonZero(figure(near)) == 0) {
      monitor.warn({}, handle_label(handles, handle) + " is no longer on the figure, and is dropped");
      continue;
    }
    places[handle] = static_cast<int>(kept.points.size());
    kept.points.push_back(handles.points[handle]);
  }
  for (const auto& [from, to] : handles.bones)
    if (places[from] >= 0 && places[to] >= 0) kept.bones.push_back({places[from], places[to]});
  return kept;
}

void require_storable(const CutHints& hints) {
  const PixelBox box = hints.box.value_or(PixelBox());
  const auto fits = [](const CutStroke& stroke) {
    return std::abs(stroke.radius) <= kLargestStored && can_be_stored(stroke.points);
  };
  if (!can_be_stored(std::array{Vec2(box.x, box.y), Vec2(box.width, box.height)}) ||
      !std::ranges::all_of(hints.strokes, fits))
    throw Error("the box or a stroke reaches far beyond the photo", "keep to 10 million pixels");
}

std::string page_without(const Picture& photo, const Cutout& cutout) {
  const Picture whole = without_figure(photo, cutout);
  const cv::Size size = cut::fitted({whole.width(), whole.height()}, kPageSide);
  Picture page(size.width, size.height);
  cut::resized(cut::view(whole), size).copyTo(cut::view(page));
  const bool opaque = std::ranges::all_of(page.pixels(), [](Colour pixel) { return pixel.a == 255; });
  return opaque ? encode_jpeg(page) : encode_png(page);
}

}  // namespace

const Take& Puppet::take(std::string_view name) const {
  if (takes.empty()) throw Error("the puppet has no takes", "record one, or give it a motion");
  if (name.empty()) return takes.back();
  if (const auto found = std::ranges::find(takes, name, &Take::name); found != takes.end()) return *found;
  std::vector<std::string> names(takes.size());
  std::ranges::transform(takes, names.begin(), &Take::name);
  throw Error(fmt::format("there is no take \"{}\"", name), "choose from " + listed(names));
}

void validate(const Puppet& puppet) {
  const Cutout& cutout = puppet.cutout;
  if (std::min(puppet.width, puppet.height) < 1 || std::max(puppet.width, puppet.height) > Picture::kLargestSide)
    throw Error(fmt::format("a photo cannot be {} by {} pixels", puppet.width, puppet.height), "make the puppet again");
  if (std::min(cutout.left, cutout.top) < 0 || cutout.left > puppet.width - cutout.figure.width() ||
      cutout.top > puppet.height - cutout.figure.height())
    throw Error("the figure does not lie within the photo", "cut it out again");
  require_storable(puppet.hints);
  if (puppet.rig) validate(*puppet.rig);
  for (const Take& take : puppet.takes)
    validate(take, puppet.rig ? static_cast<int>(puppet.rig->handles.points.size()) : 0);
}

Puppet new_puppet(std::string_view photo, const Cutter& cutter) {
  return {without_metadata(photo), cutter.photo().width(), cutter.photo().height()};
}

void cut_figure(Puppet& puppet, Cutter& cutter, const CutHints& hints, const Monitor& monitor) {
  validate(puppet);
  if (cutter.photo().width() != puppet.width || cutter.photo().height() != puppet.height)
    throw Error("the cutter holds another photo than the puppet", "make it from decode_photo(puppet.photo)");
  require_storable(hints);
  Cutout cutout = cutter.finish(hints, monitor);
  std::string page = page_without(cutter.photo(), cutout);
  if (puppet.rig) {
    Handles handles = handles_on(cutout, puppet.rig->handles, monitor);
    if (handles.points.empty()) handles = shifted(suggest_handles(cutout.figure), corner_of(cutout));
    Rig rig = rig_on(cutout, handles, monitor);
    puppet.takes = takes_for(puppet, handles, rig, monitor);
    puppet.rig = std::move(rig);
  }
  puppet.hints = hints;
  puppet.cutout = std::move(cutout);
  puppet.page = std::move(page);
}

Handles suggest_handles(const Puppet& puppet, BodyPlan plan) {
  return shifted(suggest_handles(puppet.cutout.figure, plan), corner_of(puppet.cutout));
}

void set_handles(Puppet& puppet, const Handles& handles, const Monitor& monitor) {
  validate(puppet);
  Rig rig = rig_on(puppet.cutout, handles, monitor);
  puppet.takes = takes_for(puppet, handles, rig, monitor);
  puppet.rig = std::move(rig);
}

void put_take(Puppet& puppet, Take take) {
  std::erase_if(puppet.takes, [&](const Take& other) { return other.name == take.name; });
  puppet.takes.push_back(std::move(take));
}

}  // namespace gambol::puppet
