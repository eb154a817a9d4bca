#include "gambol/rig/resample.h"

#include <fmt/core.h>

namespace gambol {
namespace {

constexpr double kMostKeys = 1e8;

template <class T>
Curve<T> resampled_curve(const Curve<T>& curve, const KeyTimes& times) {
  if (curve.empty()) return {};
  std::vector<T> values;
  values.reserve(times.size());
  for (std::size_t frame = 0; frame < times.size(); ++frame) values.push_back(curve.at(times[frame]));
  return Curve<T>(times, std::move(values),
                  curve.interpolation() == Interpolation::Step ? Interpolation::Step : Interpolation::Linear);
}

}  // namespace

Clip resampled(const Clip& clip, double fps) {
  const double frames = std::floor(clip.duration() * fps + 0.02) + 1;
  if (!(fps > 0) || !(frames * static_cast<double>(clip.tracks.size() + 1) <= kMostKeys))
    throw Error(fmt::format("clip \"{}\" cannot be resampled at {:g} frames a second", clip.name, fps),
                "use a positive rate such as 30");
  const KeyTimes times = KeyTimes::even(clip.start(), fps, static_cast<std::size_t>(frames));
  Clip result{.name = clip.name, .fps = fps, .labels = clip.labels, .contacts = clip.contacts};
  for (const Track& track : clip.tracks)
    result.tracks.push_back({resampled_curve(track.translation, times), resampled_curve(track.rotation, times),
                             resampled_curve(track.scale, times), resampled_curve(track.weights, times)});
  return result;
}

}  // namespace gambol
