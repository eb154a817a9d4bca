#include <fmt/core.h>

#include <map>

#include "gambol/io/formats/gltf/reader.h"

namespace gambol::detail::gltf {
namespace {

/// Exporters' rotations are kept bit for bit; only those that are plainly not of unit length are mended.
constexpr float kUnitTolerance = 1e-3f;

template <class T>
Curve<T> make_curve(const KeyTimes& times, std::vector<T> values, const std::string& interpolation) {
  const bool cubic = interpolation == "CUBICSPLINE";
  if (!cubic && interpolation != "STEP" && interpolation != "LINEAR" && !interpolation.empty())
    damaged(fmt::format("\"{}\" is not an interpolation", interpolation));
  if (values.size() != times.size() * (cubic ? 3 : 1))
    damaged(fmt::format("a sampler has {} times and {} values", times.size(), values.size()));
  if constexpr (std::same_as<T, Quat>)
    for (Quat& value : values)
      if (!cubic && std::abs(value.squaredNorm() - 1) > kUnitTolerance) value.normalize();
  if (!cubic)
    return Curve<T>(times, std::move(values), interpolation == "STEP" ? Interpolation::Step : Interpolation::Linear);
  std::array<std::vector<T>, 3> parts;
  for (std::size_t at = 0; at < values.size(); ++at) parts[at % 3].push_back(std::move(values[at]));
  return Curve<T>(times, std::move(parts[1]), std::move(parts[0]), std::move(parts[2]));
}

class ClipReader {
 public:
  ClipReader(Accessors& accessors, const Character& character) : accessors_(accessors), character_(character) {}

  /// Returns whether `path` is one that a Track has.
  bool read_channel(const Json& sampler, const std::string& path, int joint, Track& track) {
    const KeyTimes& times = times_of(member(sampler, "input"));
    const std::string interpolation = text(sampler, "interpolation");
    const auto floats = [&](std::size_t width) {
      std::vector<float> values = accessors_.floats(member(sampler, "output"), width);
      if (!Arithmetic<Weights>::is_valid(values))
        damaged(fmt::format("a {} key of \"{}\" is not finite", path, character_.skeleton[joint].name));
      return values;
    };
    if (path == "translation")
      track.translation = make_curve(times, grouped<Vec3>(floats(3)), interpolation);
    else if (path == "rotation")
      track.rotation = make_curve(times, grouped<Quat>(floats(4)), interpolation);
    else if (path == "scale")
      track.scale = make_curve(times, grouped<Vec3>(floats(3)), interpolation);
    else if (path == "weights")
      track.weights = weight_curve(times, floats(1), interpolation);
    else
      return false;
    return true;
  }

 private:
  static Curve<Weights> weight_curve(const KeyTimes& times, const std::vector<float>& floats,
                                     const std::string& interpolation) {
    const std::size_t count = times.size() * (interpolation == "CUBICSPLINE" ? 3 : 1);
    if (count == 0 || floats.empty()) return {};
    if (floats.size() % count != 0)
      damaged(fmt::format("a sampler has {} times and {} weights", times.size(), floats.size()));
    const std::size_t targets = floats.size() / count;
    std::vector<Weights> values;
    values.reserve(count);
    for (auto at = floats.begin(); at != floats.end(); at += targets) values.emplace_back(at, at + targets);
    return make_curve(times, std::move(values), interpolation);
  }

  const KeyTimes& times_of(const Json& input) {
    const int index = index_among(input, list(accessors_.root(), "accessors").size(), "accessor");
    if (const auto known = times_.find(index); known != times_.end()) return known->second;
    const std::vector<float> given = accessors_.floats(input, 1);
    std::vector<double> times(given.begin(), given.end());
    for (std::size_t key = 1; key < times.size(); ++key)  // Two keys at one time are how some exporters write a jump.
      if (given[key] >= given[key - 1] && times[key] <= times[key - 1])
        times[key] = std::nextafter(static_cast<float>(times[key - 1]), std::numeric_limits<float>::max());
    return times_.emplace(index, KeyTimes(std::move(times))).first->second;
  }

  Accessors& accessors_;
  const Character& character_;
  std::map<int, KeyTimes> times_;
};

void read_notes(const Json& animation, std::span<const int> joint_of_node, Clip& clip) {
  const Json& fps = note(animation, "fps");
  clip.fps = fps.is_number() && fps > 0 ? fps.get<double>() : infer_frame_rate(clip);
  for (const Json& label : note(animation, "labels")) {
    clip.labels.push_back({text(label, "name"), label.value("from", 0.0), label.value("to", 0.0)});
    if (label.contains("peak")) clip.labels.back().peak = label["peak"].get<double>();
  }
  for (const Json& contact : note(animation, "contacts"))
    if (const std::size_t node = whole(contact, "node"); node < joint_of_node.size())  // Other tools may drop nodes.
      clip.contacts.push_back({joint_of_node[node], contact.value("from", 0.0), contact.value("to", 0.0)});
}

}  // namespace

double infer_frame_rate(const Clip& clip) {
  std::vector<const KeyTimes*> all;
  for (const Track& track : clip.tracks)
    for (const KeyTimes* times :
         {&track.translation.times(), &track.rotation.times(), &track.scale.times(), &track.weights.times()})
      if (times->size() > 1) all.push_back(times);
  const double start = clip.start();
  const auto on_frames = [&](double rate) {
    return std::ranges::all_of(all, [&](const KeyTimes* times) {
      for (std::size_t key = 0; key < times->size(); ++key)
        if (const double frame = ((*times)[key] - start) * rate;
            std::abs(frame - std::round(frame)) > 0.02 + 2e-7 * frame)
          return false;
      return true;
    });
  };
  double densest = 0;
  for (const KeyTimes* times : all)
    if (times->size() > 3 || all.size() == 1 || times->rate() > 20) densest = std::max(densest, times->rate());
  // Keys further apart than this were set by hand, and say little about the rate.
  const bool baked = densest > 9.9 && densest < 2000;
  if (baked && std::abs(densest / std::round(densest) - 1) < 2e-4) densest = std::round(densest);
  if (const double ntsc = std::round(densest * 1.001) / 1.001; baked && std::abs(densest / ntsc - 1) < 2e-5)
    densest = ntsc;
  if (baked && on_frames(densest)) return densest;
  for (const double rate : {30.0, 24.0, 25.0, 60.0, 48.0, 50.0, 120.0, 100.0, 30 / 1.001, 24 / 1.001, 60 / 1.001})
    if (on_frames(rate)) return rate;
  return baked ? std::max(30.0, std::round(densest)) : 30;
}

Clip read_clip(Accessors& accessors, int index, const Character& character, std::span<const int> joint_of_node,
               const ReadJob& job) {
  const Json& animation = accessors.root()["animations"][index];
  const Json& samplers = list(animation, "samplers");
  Clip clip{.name = name_of(accessors.root(), "animations", index)};
  ClipReader reader(accessors, character);
  int unknown = 0;
  for (const Json& channel : list(animation, "channels")) {
    const Json& target = member(channel, "target");
    const Json& sampler = samplers[index_among(member(channel, "sampler"), samplers.size(), "sampler")];
    if (!target.contains("node")) {
      ++unknown;
      continue;
    }
    const int joint = joint_of_node[index_among(target["node"], joint_of_node.size(), "node")];
    if (joint >= std::ssize(clip.tracks)) {
      accessors.spend((joint + 1 - clip.tracks.size()) * sizeof(Track) / sizeof(float));
      clip.tracks.resize(joint + 1);
    }
    if (!reader.read_channel(sampler, text(target, "path"), joint, clip.tracks[joint])) ++unknown;
  }
  if (unknown > 0)
    job.monitor.warn({job.file}, fmt::format("{} channels of \"{}\" have targets other than nodes, as with "
                                             "KHR_animation_pointer, and are not played",
                                             unknown, clip.name));
  read_notes(animation, joint_of_node, clip);
  return clip;
}

}  // namespace gambol::detail::gltf
