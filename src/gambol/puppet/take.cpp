#include "gambol/puppet/take.h"

#include <fmt/core.h>

#include "gambol/puppet/detail/kernel/layering.h"
#include "gambol/puppet/detail/stored_limits.h"

namespace gambol::puppet {
namespace {

constexpr double kLongestSeconds = kernel::kLongestTakeSeconds;
/// A finger that sends nothing for longer than this was at rest, and not on its way to where it is next seen.
constexpr double kPauseSeconds = 0.15;
constexpr double kTouchSeconds = 1.0 / 60;

}  // namespace

double Take::duration() const {
  double last = 0;
  for (const Layer& layer : layers)
    for (const Gesture& gesture : layer.gestures) last = std::max(last, layer.muted ? 0 : gesture.path.end());
  return last;
}

std::optional<Vec2> Take::at(int handle, double time) const {
  kernel::Layering<Vec2> layering;
  for (const Layer& layer : layers)
    for (const auto& [moved, path] : layer.gestures) {
      if (layer.muted || moved != handle || path.empty() || time < path.start()) continue;
      layering.add(path.at(time), path.after() >= Extrapolation::Repeat ? std::max(time, kLongestSeconds) : path.end(),
                   time);
    }
  return layering.held;
}

void validate(const Take& take, int handles) {
  for (const Layer& layer : take.layers)
    for (const auto& [handle, path] : layer.gestures) {
      const auto fail = [&](const std::string& cause, const char* remedy) {
        throw Error(fmt::format(R"(layer "{}" of take "{}" {})", layer.name, take.name, cause), remedy);
      };
      if (handle < kPlace || handle >= handles)
        fail(fmt::format("moves handle {} of {}", handle, handles), "record it again with this rig");
      if (path.empty()) fail("has a gesture with no keys", "remove it");
      if (path.start() < 0 || path.end() > kLongestSeconds)
        fail(fmt::format("has keys from {} to {} s", path.start(), path.end()), "keep them between 0 and a day");
      if (!can_be_stored(path.values()) || !can_be_stored(path.in_slopes()) || !can_be_stored(path.out_slopes()))
        fail("has a key that is too far off or too fast", "keep to 10 million pixels, and as many a second");
    }
}

void Recorder::move(int handle, double time, const Vec2& position) {
  if (!std::isfinite(time) || !position.allFinite())
    throw Error("a drag has a time or position that is not a usable number", "give seconds and pixels");
  time = std::max(time, 0.0);
  const auto drag = std::ranges::find(drags_, handle, &Drag::handle);
  if (drag == drags_.end()) {
    drags_.push_back({handle, {time}, {position}});
    return;
  }
  auto& [_, times, positions] = *drag;
  if (time <= times.back()) {
    positions.back() = position;
    return;
  }
  if (time - times.back() > kPauseSeconds && position != positions.back()) {
    times.push_back(time - kTouchSeconds);
    positions.push_back(Vec2(positions.back()));
  }
  times.push_back(time);
  positions.push_back(position);
}

void Recorder::release(int handle, double time) {
  const auto drag = std::ranges::find(drags_, handle, &Drag::handle);
  if (drag == drags_.end()) return;
  move(handle, time, Vec2(drag->positions.back()));
  done_.push_back({handle, Curve<Vec2>(KeyTimes(std::move(drag->times)), std::move(drag->positions))});
  drags_.erase(drag);
}

Layer Recorder::finish(std::string name, double time) {
  while (!drags_.empty()) release(drags_.front().handle, time);
  return {.name = std::move(name), .gestures = std::exchange(done_, {})};
}

}  // namespace gambol::puppet
